"""Scoring the tagger on nouns, verbs and adjectives that have several numbered homographs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from kovi.bitext.krdict import Entry
from kovi.errors import KoviError
from kovi.senses.corpus import analyse, is_held_out, training_texts
from kovi.senses.inventory import find_morpheme, morpheme_of, read_codes
from kovi.text import korean, utagger
from kovi.text.senses import SenseTagger
from kovi.text.tokens import Token, plain_pos

Morpheme = tuple[str, str]  # form and tag


class Case(NamedTuple):
    sentence: Sequence[Token]
    position: int
    code: str


class Score(NamedTuple):
    cases: int
    accuracy: float
    baseline: float  # the accuracy of each word's commonest sense
    confidence: float  # the mean, which should be close to the accuracy


def score(tagger: SenseTagger, cases: Sequence[Case]) -> Score:
    sentences = tagger.tag([case.sentence for case in cases])
    tagged = [(s[case.position], case.code) for s, case in zip(sentences, cases, strict=True)]
    return Score(
        len(cases),
        fmean(token.sense == code for token, code in tagged),
        fmean(tagger.commonest(token) == code for token, code in tagged),
        fmean(token.confidence for token, _ in tagged),
    )


def scored_entries(entries: Iterable[Entry]) -> dict[Morpheme, list[tuple[Entry, str]]]:
    """The words that count, each with its entries and their codes."""
    codes, groups = read_codes(), defaultdict(list)
    for entry in entries:
        morpheme = morpheme_of(entry)
        if morpheme and morpheme[1] in ("NNG", "VV", "VA") and entry.id in codes:
            groups[morpheme].append((entry, codes[entry.id]))
    return {word: group for word, group in groups.items() if len({c for _, c in group}) > 1}


def dictionary_cases(entries: Iterable[Entry]) -> list[Case]:
    """Held-out examples in which Kiwi finds the headword, labelled by the entry they are under."""
    examples = [
        (example.text, morpheme, code)
        for morpheme, group in scored_entries(entries).items()
        for entry, code in group
        for sense in entry.senses
        for example in filter(is_held_out, sense.examples)
    ]
    analyses = analyse([text for text, _, _ in examples])
    cases = [
        Case(analyses[text], position, code)
        for text, morpheme, code in examples
        for position in find_morpheme(*morpheme, analyses[text])[:1]
    ]
    if not cases:
        raise KoviError("the dictionary has no held-out example of a homograph; give all of KRDict")
    return cases


def utagger_cases(entries: Sequence[Entry], lines: Iterable[str]) -> list[Case]:
    """Morphemes that both analysers find in the same place, labelled by UTagger."""
    scored, parsed = scored_entries(entries), []
    for number, line in enumerate(lines, 1):
        try:
            parsed.append(utagger.morphemes(line))
        except KoviError as error:
            raise KoviError(f"line {number} of UTagger's output: {error}") from None
    trained_on = set(training_texts(entries, ()))
    parsed = [(sentence, tokens) for sentence, tokens in parsed if sentence not in trained_on]
    cases = []
    for ours, (_, theirs) in zip(korean.morphemes([s for s, _ in parsed]), parsed, strict=True):
        codes = {(token.form, token.pos, token.start): token.sense for token in theirs}
        for position, token in enumerate(ours):
            morpheme = token.form, plain_pos(token.pos)
            if morpheme in scored and (code := codes.get((*morpheme, token.start))):
                cases.append(Case(ours, position, code))
    if not cases:
        raise KoviError("UTagger's output has no homograph to score")
    return cases
