"""Where pairs come from."""

from typing import Any, Literal, Self

from pydantic import PositiveFloat, PositiveInt, model_validator

from kovi.config.names import Direction
from kovi.config.section import DataPath, Section

DictionaryPart = Literal["definitions", "headwords", "train", "dev", "test"]


class Fields(Section):
    """Columns or JSON keys, by name or by number from 1. Those left out are found by script."""

    ko: PositiveInt | str | None = None
    vi: PositiveInt | str | None = None
    ko_analysis: PositiveInt | str | None = None


class Source(Section):
    """One entry of a corpus. A bare string is its `path`."""

    path: DataPath | None = None
    ko: DataPath | None = None
    vi: DataPath | None = None
    opus: str | None = None
    """The name of a corpus in the OPUS catalogue."""
    ko_analysis: DataPath | None = None
    """UTagger's analysis of the file `ko`, line by line."""
    fields: Fields = Fields()
    align: bool | None = None
    """Whether two text files are documents to align, or match line by line already."""
    part: DictionaryPart | None = None
    """What to take from KRDict: by default, definitions and headwords."""
    weight: PositiveFloat = 1.0
    """How many times, on average, training sees each of its pairs in an epoch."""
    direction: Direction | None = None
    """The only direction that trains on it, as for back-translated pairs."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if sum(map(bool, [self.path, self.ko, self.opus])) != 1 or bool(self.ko) != bool(self.vi):
            raise ValueError("a source has either `path`, or `ko` and `vi`, or `opus`")
        if self.ko_analysis and not self.ko:
            raise ValueError("`ko_analysis` is a file beside `ko`; name a column under `fields`")
        return self

    @property
    def label(self) -> str:
        return f"OPUS {self.opus}" if self.opus else str(self.path or self.ko)
