"""Draw the chart of docs/results.md from the studies' `scores.csv`, copied into docs/results/."""

from pathlib import Path

import pandas as pd
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kovi.config.names import Direction

RESULTS = Path(__file__).parents[1] / "docs" / "results"
STUDIES = {"variants": "Transformer", "rnn": "RNN", "subwords": "10,000 pairs"}


def draw(axes: Axes, scores: pd.DataFrame) -> None:
    """A point and its 95% interval for each system, and a line at the first."""
    margins = [scores.bleu - scores.bleu_low, scores.bleu_high - scores.bleu]
    axes.axvline(scores.bleu.iloc[0], color="#bbbbbb", linewidth=1)
    labels = scores.system.str.removeprefix("baseline ")
    axes.errorbar(scores.bleu, labels, xerr=margins, fmt="o", color="#0072b2")
    axes.set_ylim(len(scores) - 0.5, -0.5)
    axes.spines[["top", "right"]].set_visible(False)


def main() -> None:
    studies = {
        title: pd.read_csv(RESULTS / f"{name}.csv").query("test == 'test'")
        for name, title in STUDIES.items()
    }
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kovi", "font.size": 10}):
        heights = [scores.direction.value_counts().max() + 1 for scores in studies.values()]
        figure = Figure(figsize=(10, 1.5 + 0.27 * sum(heights)), layout="constrained")
        grid = figure.add_gridspec(len(studies), len(Direction), height_ratios=heights)
        for row, (title, scores) in enumerate(studies.items()):
            for column, (direction, some) in enumerate(scores.groupby("direction")):
                axes = figure.add_subplot(grid[row, column])
                axes.set_title(f"{title}, {direction.replace('-', '→')}", loc="left")
                draw(axes, some)
        figure.supxlabel("BLEU on the KRDict test set, with its 95% interval", fontsize=10)
        figure.savefig(RESULTS / "chart.svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
