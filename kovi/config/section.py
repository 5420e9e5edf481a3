"""What all parts of a config share."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo, model_validator


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, values: Any) -> Any:
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                nearest = get_close_matches(str(key), cls.model_fields, n=1, cutoff=0)[0]
                raise ValueError(f"unknown key '{key}'; the nearest known one is '{nearest}'")
        return values


def _in_data_folder(path: Path, info: ValidationInfo) -> Path:
    return (info.context or {}).get("data", Path()) / path.expanduser()


DataPath = Annotated[Path, AfterValidator(_in_data_folder)]
"""A path that, in a config file, is relative to the config's `data` folder."""
