"""From an analysed corpus to a phrase table."""

import numpy as np
import pyarrow as pa

from kovi.phrases.corpus import Corpus, Side
from kovi.phrases.extraction import extract, number_spans, span_bounds
from kovi.phrases.sentences import Ints
from kovi.phrases.wording import natural_text, search_key, uninflected

_NOUNS = ("NNG", "NNP", "XPN", "SL")


def phrase_pairs(corpus: Corpus) -> pa.Table:
    """Every pair, scored. Prune these before `with_text`, which is slow for each phrase."""
    return extract(corpus.align(), corpus.ko.vocabulary, corpus.vi.vocabulary)


def with_text(pairs: pa.Table, corpus: Corpus) -> pa.Table:
    """Replace the spans, which mean nothing without the corpus, by what is written there."""
    added = {"noun": _is_noun_phrase(corpus.ko, pairs["ko_span"].to_numpy())}
    for side in (corpus.ko, corpus.vi):
        added |= _texts(side, pairs[f"{side.lang}_span"].to_numpy())
    columns = {name: pairs[name] for name in pairs.column_names if not name.endswith("_span")}
    phrases = {lang: columns.pop(lang).cast(pa.string()) for lang in ("ko", "vi")}
    table = pa.table(phrases | columns | added)
    return table.sort_by([("ko", "ascending"), ("count", "descending"), ("vi", "ascending")])


def _texts(side: Side, spans: Ints) -> dict[str, pa.Array]:
    spelling = number_spans(side.spellings.ids)[spans]
    _, first, rows = np.unique(spelling, return_index=True, return_inverse=True)
    phrases = [
        [side.tokens[token] for token in side.spellings.ids[start:end]]
        for start, end in zip(*span_bounds(spans[first]), strict=True)
    ]
    texts = [natural_text(tokens, side.lang) for tokens in phrases]
    columns = {f"{side.lang}_text": texts, f"{side.lang}_key": list(map(search_key, texts))}
    if side.lang == "ko":
        columns["ko_stem"] = [search_key(natural_text(uninflected(one), "ko")) for one in phrases]
    return {name: pa.array(values, pa.string()).take(rows) for name, values in columns.items()}


def _is_noun_phrase(korean: Side, spans: Ints) -> pa.Array:
    """Nouns alone, with any suffixes that leave them nouns (가능 + 성) but the plural."""
    opens = np.array([token.pos in _NOUNS for token in korean.tokens])
    suffix = np.array([token.pos == "XSN" and token.form != "들" for token in korean.tokens])
    others = np.append(0, np.cumsum(~(opens | suffix)[korean.spellings.ids]))
    starts, ends = span_bounds(spans)
    return pa.array(opens[korean.spellings.ids[starts]] & (others[starts] == others[ends]))
