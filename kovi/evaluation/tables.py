"""Scores as tables: for the terminal, and as Markdown, LaTeX, CSV and JSON."""

import csv
import html
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from kovi.config.names import Lang
from kovi.console import print_table
from kovi.evaluation.comparison import Comparison
from kovi.evaluation.metrics import TITLES, metrics_for, scores
from kovi.evaluation.significance import Estimate
from kovi.files import write_json, write_text

FORMAT = 1
LEGEND = (
    "± is half the 95% interval. Δ is the difference from the first row, and p its two-sided "
    "paired bootstrap p-value. For TER and DLRATIO lower is better."
)
_LATEX = str.maketrans({"_": r"\_", "±": r"$\pm$", "Δ": r"$\Delta$"})

Named = Sequence[tuple[str, dict[str, Estimate]]]


def print_scores(title: str, systems: Named, lang: Lang) -> None:
    header, *rows = _cells(systems, tested=["bleu"])
    print_table(title, header, rows)
    print(*_signatures(lang), "", sep="\n")


def print_comparison(comparison: Comparison) -> None:
    print_scores(comparison.test.title, _named(comparison), comparison.test.direction.target)


def record(name: str, estimates: dict[str, Estimate], lang: Lang) -> dict[str, Any]:
    """One system's figures under flat keys: `bleu`, `bleu_low`, ... `bleu_signature`."""
    fields: dict[str, Any] = {"system": name}
    for key, metric in metrics_for(lang).items():
        found = estimates[key]
        fields[key] = found.score
        fields |= {
            f"{key}_{part}": getattr(found, part) for part in ("low", "high", "sd", "delta", "p")
        }
        fields[f"{key}_signature"] = metric.signature
    return fields


def write_tables(folder: Path, comparisons: Sequence[Comparison], note: str) -> None:
    records = [fields for comparison in comparisons for fields in _records(comparison)]
    write_json(folder / "scores.json", {"format": FORMAT, "note": note, "systems": records})
    write_text(folder / "scores.csv", _csv(records))
    sections = [*map(_markdown, comparisons), LEGEND, html.escape(note.strip(), quote=False)]
    write_text(folder / "scores.md", "\n\n".join(filter(None, sections)) + "\n")
    comments = ["Needs the booktabs package.", *note.splitlines()]
    sections = ["\n".join(f"% {line}" for line in comments), *map(_latex, comparisons)]
    write_text(folder / "scores.tex", "\n\n".join(sections) + "\n")


def _named(comparison: Comparison) -> Named:
    return [(row.name, row.estimates) for row in comparison.rows]


def _signatures(lang: Lang) -> list[str]:
    return [f"{TITLES[key]}: {metric.signature}" for key, metric in metrics_for(lang).items()]


def _cells(systems: Named, tested: Iterable[str]) -> list[list[str]]:
    """The header, then the rows. Only the metrics in `tested` get Δ, p and the seeds' spread."""
    columns = [["system", *(name for name, _ in systems)]]
    for key, title in TITLES.items():
        found = [estimates[key] for _, estimates in systems]
        if key not in tested:
            columns.append([title, *(f"{e.score:.2f}" for e in found)])
            continue
        columns.append([title, *(f"{e.score:.2f} ± {(e.high - e.low) / 2:.2f}" for e in found)])
        for name, form, values in [
            ("seed SD", ".2f", [e.sd for e in found]),
            ("Δ", "+.2f", [e.delta for e in found]),
            ("p", ".3f", [e.p for e in found]),
        ]:
            if any(value is not None for value in values):
                columns.append([name, *("" if v is None else format(v, form) for v in values)])
    return [list(row) for row in zip(*columns, strict=True)]


def _markdown(comparison: Comparison) -> str:
    header, *rows = _cells(_named(comparison), tested=TITLES)
    rule = ["---", *["---:"] * (len(header) - 1)]
    table = [f"| {' | '.join(row)} |" for row in [header, rule, *rows]]
    signatures = [f"    {line}" for line in _signatures(comparison.test.direction.target)]
    return "\n".join([f"## {comparison.test.title}", "", *table, "", *signatures])


def _latex(comparison: Comparison) -> str:
    cells = _cells(_named(comparison), tested=["bleu"])
    header, *rows = (" & ".join(row).translate(_LATEX) + r" \\" for row in cells)
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{comparison.test.title.translate(_LATEX)}}}",
        *(f"% {line}" for line in _signatures(comparison.test.direction.target)),
        rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines)


def _records(comparison: Comparison) -> Iterable[dict[str, Any]]:
    test = comparison.test
    metrics = metrics_for(test.direction.target)
    for row in comparison.rows:
        by_seed = {key: scores(metrics[key], found.counts) for key, found in row.estimates.items()}
        yield {
            "direction": test.direction,
            "test": test.name,
            "lines": len(test.sources),
            **record(row.name, row.estimates, test.direction.target),
            **{key: row.cost(key) for key in ("parameters", "steps", "epochs", "seconds")},
            "runs": [
                {"model": output.system.name, "seed": output.system.seed}
                | {key: values[run] for key, values in by_seed.items()}
                for run, output in enumerate(row.outputs)
            ],
        }


def _csv(records: Sequence[dict[str, Any]]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], lineterminator="\n")
    writer.writeheader()
    for fields in records:
        rounded = {key: round(v, 4) if isinstance(v, float) else v for key, v in fields.items()}
        writer.writerow(rounded | {"runs": len(fields["runs"])})
    return text.getvalue()
