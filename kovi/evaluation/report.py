"""The ablation report: one HTML page that needs no other file, no script and no network."""

import io
from base64 import b64encode
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib import rc_context
from matplotlib.figure import Figure

from kovi.config.names import LANGUAGE_NAMES, Direction, Variant
from kovi.config.system import System
from kovi.evaluation import breakdown
from kovi.evaluation.comparison import Comparison, Row
from kovi.evaluation.metrics import LOWER_IS_BETTER, TITLES, metrics_for
from kovi.evaluation.significance import LEVEL, RESAMPLES
from kovi.files import write_text

# Nguyen and Ock (2017): BLEU, TER and DLRATIO.
_PAPER = {
    Direction.KO_VI: {
        Variant.BASELINE: (18.45, 60.13, 47.54),
        Variant.MORP_WSD: (27.90, 56.65, 45.03),
        Variant.MORP_WSD_POS: (34.44, 48.67, 42.42),
    },
    Direction.VI_KO: {
        Variant.BASELINE: (19.90, 59.43, 52.29),
        Variant.MORP_WSD: (22.27, 55.61, 47.54),
        Variant.MORP_WSD_POS: (23.02, 54.01, 47.56),
    },
}
# Told apart under the common kinds of colour blindness.
_COLOURS = ["#555555", "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288"]


class AttentionMap(NamedTuple):
    system: System
    source: list[str]
    target: list[str]
    weights: list[list[float]]
    """[target piece, source piece]"""


def write_report(
    path: Path,
    title: str,
    note: str,
    comparisons: Sequence[Comparison],
    attention: Sequence[AttentionMap],
    sense_model: Path,
) -> None:
    pages = Environment(
        loader=PackageLoader("kovi.evaluation", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["duration"] = lambda seconds: timedelta(seconds=round(seconds))
    page = pages.get_template("report.html").render(
        title=title,
        note=note,
        comparisons=comparisons,
        # Training is the same whatever the test set.
        trained={comparison.test.direction: comparison.rows for comparison in comparisons},
        attention=attention,
        sense_model=sense_model,
        breakdown=breakdown,
        curves=_learning_curves,
        colour=_colour,
        metrics_for=metrics_for,
        titles=TITLES,
        lower_is_better=LOWER_IS_BETTER,
        languages=LANGUAGE_NAMES,
        level=LEVEL,
        resamples=RESAMPLES,
        paper=_PAPER,
    )
    write_text(path, page)


def _colour(row: int) -> str:
    return _COLOURS[row % len(_COLOURS)]


def _learning_curves(rows: Sequence[Row]) -> str:
    """Dev and training loss by epoch, as the address of an inline image."""
    # Text stays text, for the browser to draw, and the salt makes the file repeatable.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "kovi", "font.size": 11}):
        figure = Figure(figsize=(6, 3), layout="constrained")
        axes = figure.add_subplot(xlabel="epoch", ylabel="loss per piece")
        for index, row in enumerate(rows):
            for output in row.outputs:
                curves = output.training["curves"]
                for loss, line in [("dev_loss", ".-"), ("train_loss", ":")]:
                    axes.plot(
                        [point["epoch"] for point in curves],
                        [point[loss] for point in curves],
                        line,
                        color=_colour(index),
                    )
        axes.set_xlim(left=0)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#e4e6ea")
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{b64encode(image.getvalue()).decode()}"
