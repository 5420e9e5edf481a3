"""Korean morphemes from Kiwi, and the way back from morphemes to text.

Restoring needs only each token's form and how it attaches, never its tag. Analysis checks every
word against that same restoration, so a model's untagged output is restored as exactly as input.
"""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING

from kovi.text.tokens import Token

if TYPE_CHECKING:
    from kiwipiepy import Kiwi

LOOSE_JAMO = re.compile("[\u1100-\u11ff]")
_WORD = re.compile(r"\d+(?:[.,]\d+)+\w*|\w+|\S")
_COPULA = "이"
# Stems that end in ㅂ or ㅎ are irregular as a rule, and all others regular. The exceptions:
_REGULAR = "입잡좁씹업뽑집접꼽좋놓낳넣닿쌓찧땋빻"
_IRREGULAR = (*"듣걷묻싣붇컫긷짓잇낫붓긋젓돕", "깨닫", "치닫", "내닫")


@cache
def kiwi() -> "Kiwi":
    return _load(with_names=True)


@cache
def _joiner() -> "Kiwi":
    """Conjugating needs no dictionary of names, which is half of the time to load."""
    return kiwi() if kiwi.cache_info().currsize else _load(with_names=False)


def _load(with_names: bool) -> "Kiwi":
    from kiwipiepy import Kiwi

    # The multi-word dictionary doubles the load time and yields tokens with spaces in them.
    analyser = Kiwi(load_default_dict=with_names, load_typo_dict=with_names, load_multi_dict=False)
    # A forked child has none of Kiwi's threads, and would wait for them for ever.
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(_abandon, analyser))
    return analyser


def _abandon(_: "Kiwi") -> None:
    """Make the next call build a new Kiwi. The old one stays referenced: freeing it would hang."""
    kiwi.cache_clear()
    _joiner.cache_clear()


def words(line: str) -> list[Token]:
    """The baseline's tokens: space-delimited words, with punctuation split off."""
    return [
        Token(word[0], "", word.start() == 0 or line[word.start() - 1] == " ", *word.span())
        for word in _WORD.finditer(line)
    ]


def morphemes(lines: Sequence[str]) -> list[list[Token]]:
    """Kiwi's morphemes of normalised lines. `settle` makes them restorable."""
    sentences = []
    for line, found in zip(lines, kiwi().tokenize(lines), strict=True):
        tokens: list[Token] = []
        reached = 0
        for morpheme in found:
            start, end = morpheme.span
            space = not tokens or (start > reached and " " in line[reached:start])
            tokens.append(Token(morpheme.form, morpheme.tag, space, start, end))
            reached = max(reached, end)
        sentences.append(tokens)
    return sentences


def settle(tokens: Sequence[Token], line: str) -> list[Token]:
    """Mark the morphemes that fuse, such that `restore` gives exactly `line`.

    A word that would come back otherwise (하였다 as 했다, or worse, after a wrong analysis) is
    cut as it is written instead.
    """
    starts = [index for index, token in enumerate(tokens) if token.space]
    settled: list[Token] = []
    for first, after in zip(starts, [*starts[1:], len(tokens)], strict=False):
        word = [tokens[first]]
        for token in tokens[first + 1 : after]:
            fuses = token.pos.startswith(("E", "VCP"))
            word.append(token._replace(fuses=True) if fuses else token)
        start = word[0].start if first else 0
        written = line[start : tokens[after].start if after < len(tokens) else None].rstrip()
        settled += word if restore(word) == written else _as_written(word, written, start)
    return settled


def _as_written(word: Sequence[Token], written: str, offset: int) -> Iterator[Token]:
    """Cut a word wherever one morpheme's span ends before the next begins."""
    heads, reached = [word[0]._replace(start=offset)], word[0].end
    for token in word[1:]:
        if heads[-1].start < reached <= token.start < token.end:
            heads.append(token)
        reached = max(reached, token.end)
    ends = [head.start for head in heads[1:]] + [offset + len(written)]
    for head, end in zip(heads, ends, strict=True):
        form = written[head.start - offset : end - offset]
        sense = head.sense if form == head.form else ""
        yield head._replace(form=form, end=end, sense=sense, fuses=False)


def restore(tokens: Sequence[Token]) -> str:
    parts: list[str] = []
    index = 0
    while index < len(tokens):
        head, after = tokens[index], index + 1
        while after < len(tokens) and tokens[after].fuses:
            after += 1
        if head.space and parts:
            parts.append(" ")
        if after == index + 1:
            parts.append(head.form)
        else:
            parts.append(_conjugate(*(token.form for token in tokens[index:after])))
        index = after
    return "".join(parts)


@lru_cache(maxsize=1 << 17)
def _conjugate(head: str, *endings: str) -> str:
    if not "가" <= head[-1:] <= "힣":
        # Kiwi would choose an ending by how it thinks that a digit or a bracket sounds.
        if endings[0] == _COPULA and endings[1:]:
            return head + _join([(_COPULA, "VCP")], endings[1:])
        return unicodedata.normalize("NFC", head + "".join(endings))
    if endings[0] == _COPULA:
        return _join([(head, "NNG"), (_COPULA, "VCP")], endings[1:])
    return _join([(head, _stem_tag(head))], endings)


def _join(stem: list[tuple[str, str]], endings: Sequence[str]) -> str:
    """Attach endings. The last one's tag is unknown, so take the first that leaves no jamo."""
    inner = [(ending, "EP") for ending in endings[:-1]]
    for tag in ("EF", "EC", "ETM", "ETN"):
        tagged = stem + inner + [(ending, tag) for ending in endings[-1:]]
        joined = _joiner().join([(form, pos, False) for form, pos in tagged])
        if not LOOSE_JAMO.search(joined):
            break
    return joined


def _stem_tag(stem: str) -> str:
    """Enough of a tag to conjugate by. Where a stem goes both ways (묻다), take the irregular."""
    if stem == "아니":
        return "VCN"
    if stem.endswith(_IRREGULAR):
        return "VV-I"
    final_consonant = unicodedata.normalize("NFD", stem[-1])[-1]
    return "VA-I" if final_consonant in "ᆸᇂ" and stem[-1] not in _REGULAR else "VV-R"
