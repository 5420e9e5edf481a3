"""Draw the chart of docs/results.md from the studies' `scores.csv`, copied into docs/results/."""

from pathlib import Path

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kovi.config.names import Direction

RESULTS = Path(__file__).parents[1] / "docs" / "results"
STUDIES = {"variants": "Transformer", "rnn": "RNN"}


def draw(axes: Axes, scores: pd.DataFrame) -> None:
    """A point and its 95% interval for each system, and a line at the first."""
    margins = [scores.bleu - scores.bleu_low, scores.bleu_high - scores.bleu]
    axes.axvline(scores.bleu.iloc[0], color="#bbbbbb", linewidth=1)
    axes.errorbar(scores.bleu, scores.system, xerr=margins, fmt="o", color="#0072b2")
    axes.set_ylim(len(scores) - 0.5, -0.5)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    tables = [pd.read_csv(RESULTS / f"{study}.csv").query("test == 'test'") for study in STUDIES]
    heights = [table.direction.value_counts().max() for table in tables]
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kovi", "font.size": 10}):
        figure = Figure(figsize=(9, 4), layout="constrained")
        grid = figure.subplots(len(tables), len(Direction), height_ratios=heights)
        for row, title, table in zip(grid, STUDIES.values(), tables, strict=True):
            for axes, direction in zip(row, Direction, strict=True):
                draw(axes, table[table.direction == direction])
                axes.set_title(f"{title}, {direction.source}→{direction.target}", loc="left")
        figure.supxlabel("BLEU on the KRDict test set, with its 95% interval")
        figure.savefig(RESULTS / "chart.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
