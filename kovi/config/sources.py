"""Where pairs come from."""

from typing import Any

from pydantic import PositiveFloat, model_validator

from kovi.config.section import DataPath, Section


class Source(Section):
    """One entry of a corpus. A bare string is its `path`."""

    path: DataPath | None = None
    ko: DataPath | None = None
    vi: DataPath | None = None
    weight: PositiveFloat = 1.0
    """How many times, on average, training sees each of its pairs in an epoch."""

    @model_validator(mode="before")
    @classmethod
    def _from_path(cls, value: Any) -> Any:
        return {"path": value} if isinstance(value, str) else value

    @property
    def label(self) -> str:
        return str(self.path or self.ko)
