"""The systems of one direction, compared on one test set."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from kovi.config.names import Direction, Variant
from kovi.config.system import System
from kovi.evaluation.significance import Estimate, compare


class Benchmark(NamedTuple):
    """A test set, read in one direction."""

    name: str
    direction: Direction
    sources: list[str]
    references: list[str]
    given: list[str]
    """The analyses that came with the Korean lines, where the corpus has any."""

    @property
    def title(self) -> str:
        return f"{self.direction}, {self.name} ({len(self.sources):,} lines)"


class Output(NamedTuple):
    system: System
    lines: list[str]
    training: dict[str, Any]
    """What the model's manifest says of its training."""


class Row(NamedTuple):
    """A variant at one point of the grid, with an output for each seed."""

    name: str
    outputs: list[Output]
    estimates: dict[str, Estimate]

    @property
    def variant(self) -> Variant:
        return self.outputs[0].system.variant

    def cost(self, key: str) -> float:
        """The mean over seeds of `parameters`, `steps`, `epochs` or `seconds`."""
        return fmean(output.training[key] for output in self.outputs)


class Comparison(NamedTuple):
    test: Benchmark
    rows: list[Row]
    """The first is the baseline."""

    @classmethod
    def of(cls, test: Benchmark, outputs: Sequence[Output]) -> "Comparison":
        groups: dict[str, list[Output]] = {}
        for output in outputs:
            groups.setdefault(f"{output.system.variant} {output.system.label}".strip(), []).append(
                output
            )
        systems = [[output.lines for output in group] for group in groups.values()]
        estimates = compare(test.direction.target, test.references, systems)
        return cls(test, list(map(Row, groups, groups.values(), estimates)))
