"""The unit of a parallel corpus."""

from typing import NamedTuple


class Pair(NamedTuple):
    ko: str
    vi: str
    source: str = ""
    line: int = 0
    """Where it stands in its source, from 1."""
    ko_analysis: str = ""
    """UTagger's analysis of the Korean side, where the source gives one."""
