"""Text to tokens and back, in either language."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path

from kovi.config.names import Lang, Variant
from kovi.errors import KoviError
from kovi.files import BUNDLED_SENSES
from kovi.text import korean, utagger, vietnamese
from kovi.text.normalize import normalize
from kovi.text.parallel import chunks
from kovi.text.senses import SenseTagger
from kovi.text.tokens import Token

BATCH_LINES = 1000

_sense_tagger = cache(SenseTagger.load)


def analyze(text: str, lang: Lang) -> list[Token]:
    """The full analysis of one text. `restore` turns it into `normalize(text, lang)`."""
    return analyze_lines([normalize(text, lang)], lang)[0]


def analyze_all(texts: Iterable[str], lang: Lang) -> Iterator[list[Token]]:
    """`analyze` of each text in turn. It works in batches, which is faster."""
    if isinstance(texts, str):
        raise KoviError("pass a list of texts, or call analyze(text)")
    batches = chunks((normalize(text, lang) for text in texts), BATCH_LINES)
    return chain.from_iterable(analyze_lines(batch, lang) for batch in batches)


def analyze_lines(
    lines: Sequence[str],
    lang: Lang,
    variant: Variant = Variant.MORP_WSD_POS,
    sense_model: Path = BUNDLED_SENSES,
    given: Sequence[str] = (),
) -> list[list[Token]]:
    """Analyse lines that are already normalised, doing only the work that `variant` needs.

    Where `given` has UTagger's analysis of a Korean line, that replaces kovi's own.
    """
    if lang == "vi":
        return [vietnamese.words(line, with_pos=variant.has_pos) for line in lines]
    if not variant.has_morphemes:
        return [korean.words(line) for line in lines]
    rows = list(zip_longest(lines, given))
    unanalysed = [line for line, analysis in rows if not analysis]
    sentences = korean.morphemes(unanalysed)
    if variant.has_senses:
        sentences = _sense_tagger(sense_model).tag(sentences)
    own = map(korean.settle, sentences, unanalysed)
    return [
        utagger.parse(f"{line}\t{analysis}")[1] if analysis else next(own)
        for line, analysis in rows
    ]


def restore(tokens: Sequence[Token], lang: Lang) -> str:
    return korean.restore(tokens) if lang == "ko" else vietnamese.restore(tokens)
