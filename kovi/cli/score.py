"""`kovi score`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from kovi.config.names import Lang


def score(
    outputs: Annotated[
        list[Path], typer.Argument(metavar="HYP...", help="Translations; - is standard input.")
    ],
    reference: Annotated[Path, typer.Argument(metavar="REF", help="The reference, line for line.")],
    lang: Annotated[
        Lang | None, typer.Option(help="Their language. By default the script decides.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every figure as JSON.")] = False,
) -> None:
    """Score translations by BLEU, chrF++, TER and DLRATIO, and test each against the first."""
    from kovi.evaluation.outputs import read_outputs
    from kovi.evaluation.significance import compare
    from kovi.evaluation.tables import LEGEND, print_scores, record

    lang, references, translations = read_outputs(outputs, reference, lang)
    estimates = compare(lang, references, [[lines] for lines in translations])
    systems = list(zip(map(str, outputs), estimates, strict=True))
    if as_json:
        records = [record(name, found, lang) for name, found in systems]
        print(json.dumps(records if records[1:] else records[0], ensure_ascii=False, indent=1))
    else:
        print_scores(f"{reference} ({len(references):,} lines)", systems, lang)
        print(LEGEND)
