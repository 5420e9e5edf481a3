"""A Korean side in UTagger's notation."""

from collections.abc import Iterable

from kovi.bitext.pair import Pair
from kovi.errors import KoviError
from kovi.text import utagger


def is_analysed(texts: Iterable[str]) -> bool:
    """Judged on a whole column, since a plain sentence may also start like `TCP/IP`."""
    verdicts = [not text.isascii() and utagger.is_analysis(text[:200]) for text in texts if text]
    return 2 * sum(verdicts) > len(verdicts)


def with_plain_korean(pair: Pair) -> Pair:
    """Move the analysis that stands in `ko` to its place, and rebuild the sentence from it."""
    try:
        sentence, _ = utagger.morphemes(pair.ko)
    except KoviError as error:
        raise KoviError(f"{pair.source}, line {pair.line}: {error}") from None
    return pair._replace(ko=sentence, ko_analysis=pair.ko)
