"""`kovi analyze`"""

import json
import sys
from itertools import compress
from pathlib import Path
from typing import Annotated

import typer

from kovi.config.names import Lang, Variant
from kovi.errors import KoviError
from kovi.text.tokens import Token, plain_pos, render


def analyze(
    file: Annotated[Path | None, typer.Argument(help="Standard input if left out.")] = None,
    lang: Annotated[
        Lang | None, typer.Option(help="By default each line's script decides.")
    ] = None,
    variant: Variant = Variant.MORP_WSD_POS,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each line's text and tokens as JSON.")
    ] = False,
) -> None:
    """Show the morphemes, sense codes and parts of speech of each line."""
    from kovi.files import read_lines
    from kovi.text.analysis import BATCH_LINES, analyze_lines
    from kovi.text.normalize import normalize, script_language
    from kovi.text.parallel import chunks

    at_keyboard = file is None and sys.stdin.isatty()
    chunk = None
    for chunk in chunks(read_lines(file), 1 if at_keyboard else BATCH_LINES):
        languages = [lang or script_language(line) or "ko" for line in chunk]
        texts = list(map(normalize, chunk, languages))
        analysed = {
            one: iter(
                analyze_lines(list(compress(texts, map(one.__eq__, languages))), one, variant)
            )
            for one in set(languages)
        }
        for text, one in zip(texts, languages, strict=True):
            tokens = next(analysed[one])
            print(_as_json(text, one, tokens) if as_json else render(tokens, variant))
    if not chunk:
        raise KoviError(f"{file or 'standard input'} is empty")


def _as_json(text: str, lang: Lang, tokens: list[Token]) -> str:
    described = [
        {
            "form": token.form,
            "sense": token.sense or None,
            "pos": plain_pos(token.pos) or None,
            "span": [token.start, token.end],
            "space": token.space,
            "confidence": round(token.confidence, 3) if token.sense else None,
        }
        for token in tokens
    ]
    return json.dumps({"text": text, "lang": lang, "tokens": described}, ensure_ascii=False)
