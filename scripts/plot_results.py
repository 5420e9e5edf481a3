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
    studies = {
        title: pd.read_csv(RESULTS / f"{name}.csv").query("test == 'test'")
        for name, title in STUDIES.items()
    }
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kovi", "font.size": 10}):
        figure = Figure(figsize=(9, 0.4 + 1.7 * len(studies)), layout="constrained")
        grid = figure.add_gridspec(len(studies), len(Direction))
        for row, (title, scores) in enumerate(studies.items()):
            for column, (direction, some) in enumerate(scores.groupby("direction")):
                axes = figure.add_subplot(grid[row, column])
                axes.set_title(f"{title}, {direction.replace('-', '→')}", loc="left")
                draw(axes, some)
        figure.supxlabel("BLEU on the KRDict test set, with its 95% interval", fontsize=10)
        figure.savefig(RESULTS / "chart.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
