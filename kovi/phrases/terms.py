"""The noun phrases of a table that are sure enough of one translation to go in a glossary."""

import re

import pyarrow as pa

from kovi.errors import KoviError
from kovi.phrases.storage import variant_of

_MIN_FORWARD, _MIN_BACKWARD = 0.5, 0.1
# One Korean syllable has too many meanings, and a term holds no punctuation.
_TERM = re.compile(r"\w[\w ]+")


def find_terms(table: pa.Table, min_count: int) -> list[tuple[str, str]]:
    """Pairs of Korean and Vietnamese text, the most frequent first."""
    if not variant_of(table).has_morphemes:
        raise KoviError("a baseline table cannot tell nouns; build it with another --variant")
    nouns = table.filter(table["noun"]).to_pandas()
    # A glossary matches text, so the senses of a homograph share one count.
    written = nouns.drop_duplicates("ko").groupby("ko_key")["ko_count"].sum()
    confident = nouns[
        (nouns["count"] >= min_count)
        & (nouns["count"] > _MIN_FORWARD * nouns["ko_key"].map(written))
        & (nouns["p_ko"] >= _MIN_BACKWARD)
    ].sort_values("count", ascending=False, kind="stable")
    pairs = zip(confident["ko_text"], confident["vi_text"], strict=True)
    return [pair for pair in pairs if all(map(_TERM.fullmatch, pair))]
