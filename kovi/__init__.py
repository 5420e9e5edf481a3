"""Korean-Vietnamese machine translation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kovi.errors import KoviError
    from kovi.text.analysis import analyze, analyze_all, restore
    from kovi.text.normalize import normalize
    from kovi.text.tokens import Token
    from kovi.translation.translator import Translator

__all__ = ["KoviError", "Token", "Translator", "analyze", "analyze_all", "normalize", "restore"]

_HOMES = {
    "KoviError": "kovi.errors",
    "Token": "kovi.text.tokens",
    "Translator": "kovi.translation.translator",
    "analyze": "kovi.text.analysis",
    "analyze_all": "kovi.text.analysis",
    "normalize": "kovi.text.normalize",
    "restore": "kovi.text.analysis",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use: training needs no analyser, and `kovi --help` needs nothing.
    if name not in _HOMES:
        raise AttributeError(f"module 'kovi' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
