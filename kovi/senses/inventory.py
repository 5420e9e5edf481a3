"""Which homographs each morpheme can be, and the code of each."""

import csv
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kovi.bitext.krdict import Entry
from kovi.senses.wordlist import ListedWord
from kovi.text.tokens import Token, plain_pos

CODE_TABLE = Path(__file__).with_name("stdict_codes.tsv")

# Particles and endings are left out: neither the paper nor UTagger gives them a code.
TAGS = {
    "명사": "NNG",
    "의존 명사": "NNB",
    "대명사": "NP",
    "수사": "NR",
    "동사": "VV",
    "형용사": "VA",
    "보조 동사": "VX",
    "보조 형용사": "VX",
    "관형사": "MM",
    "부사": "MAG",
    "감탄사": "IC",
}
PREDICATES = frozenset({"VV", "VA", "VX"})
NOMINALS = frozenset({"NNG", "NNB", "NNP", "NP", "NR", "XR", "XSN", "XPN", "MM", "MAG", "MAJ"})
DERIVED = re.compile(r"(.+?)(?:하다|되다|시키다|스럽다|롭다|당하다)")
# The share of a word's examples in which Kiwi must give it a foreign tag for the tag to be taken
# as its own. Names are spelt like many nouns, and the commonest affixes like rare ones.
NEEDED_SHARE = {"NNP": 0.6, "XSN": math.inf, "XPN": math.inf}
SAME_MEANING = 0.2  # an overlap of glosses that unrelated words do not reach

Analyses = Mapping[str, Sequence[Token]]  # the morphemes of each example, by its text


@dataclass(eq=False)
class Homograph:
    """One numbered word of the Standard dictionary, as the morpheme that Kiwi yields for it."""

    form: str
    code: str
    tags: set[str]
    origins: set[str]
    entries: list[Entry] = field(default_factory=list)
    rank: int | None = None
    # (example, token index) of its uses under its own entries and under words derived from it
    uses: list[tuple[str, int]] = field(default_factory=list)
    derived_uses: list[tuple[str, int]] = field(default_factory=list)


Inventory = dict[tuple[str, str], list[Homograph]]  # (form, tag) -> what it can be


def read_codes() -> dict[int, str]:
    """KRDict's entry id -> homograph number in the Standard Korean Language Dictionary."""
    with CODE_TABLE.open(encoding="utf-8", newline="") as table:
        return {int(row["krdict_id"]): row["code"] for row in csv.DictReader(table, delimiter="\t")}


def morpheme_of(entry: Entry) -> tuple[str, str] | None:
    """The form and tag that Kiwi would give the entry's word, if it is of a kind that has codes."""
    if entry.pos == "접사":
        tag = "XSN" if entry.word.startswith("-") else "XPN"
        is_nominal = entry.word.count("-") == 1 and not entry.word.endswith("다")
        return (entry.word.strip("-"), tag) if is_nominal else None
    if entry.pos not in TAGS:
        return None
    tag = TAGS[entry.pos]
    return (entry.word.removesuffix("다") if tag in PREDICATES else entry.word), tag


def examples_of(entry: Entry) -> list[str]:
    return [example.text for sense in entry.senses for example in sense.examples]


def find_morpheme(form: str, tag: str, tokens: Sequence[Token]) -> list[int]:
    """Where a word is in one of its examples. Kiwi may have given it a related tag."""
    same_form = [(i, plain_pos(token.pos)) for i, token in enumerate(tokens) if token.form == form]
    related = PREDICATES if tag in PREDICATES else NOMINALS
    exact = [i for i, found in same_form if found == tag]
    return exact or [i for i, found in same_form if found in related]


def build_inventory(
    entries: Sequence[Entry], analyses: Analyses, word_list: Iterable[ListedWord] = ()
) -> Inventory:
    """Group the entries into homographs, and find each one's uses in the analysed examples."""
    homographs = _group_entries(entries)
    homographs += _apply_word_list(homographs, word_list)
    homographs += _link_derived_words(homographs, entries, analyses)
    _number_the_unnumbered(homographs)
    for homograph in homographs:
        _find_uses(homograph, analyses)
    return _by_morpheme(homographs)


def _by_morpheme(homographs: Iterable[Homograph]) -> Inventory:
    inventory: Inventory = defaultdict(list)
    for homograph in homographs:
        for tag in sorted(homograph.tags):
            inventory[homograph.form, tag].append(homograph)
    return dict(inventory)


def _origins(entry: Entry) -> set[str]:
    """Each spelling of the origin in full: 回復/恢復하다 stands for 回復하다 and 恢復하다."""
    word = entry.word.strip("-").replace(" ", "")
    spellings = unicodedata.normalize("NFC", entry.origin or "").replace("▽", "").split("/")
    return {spelling + word[len(spelling) :] for spelling in spellings if spelling}


def _group_entries(entries: Iterable[Entry]) -> list[Homograph]:
    """Entries with one spelling and one number are one word in several parts of speech."""
    codes = read_codes()
    homographs: dict[tuple[str, str | int], Homograph] = {}
    for entry in sorted(entries, key=lambda entry: entry.id):
        if morpheme := morpheme_of(entry):
            code = codes.get(entry.id, "")
            new = Homograph(morpheme[0], code, tags=set(), origins=set())
            # 않다 is listed as an auxiliary verb and as an auxiliary adjective, yet is one word.
            identity = code or ("VX" if morpheme[1] == "VX" else entry.id)
            homograph = homographs.setdefault((entry.word.strip("-"), identity), new)
            homograph.tags.add(morpheme[1])
            homograph.origins |= _origins(entry)
            homograph.entries.append(entry)
    return list(homographs.values())


def _apply_word_list(
    homographs: list[Homograph], word_list: Iterable[ListedWord]
) -> list[Homograph]:
    """Give homographs their frequency rank, and return those that only the list knows."""
    inventory = _by_morpheme(homographs)
    added = []
    for word in word_list:
        related = PREDICATES if word.tag in PREDICATES else NOMINALS
        same_form = [
            h for tag in sorted(related | {word.tag}) for h in inventory.get((word.form, tag), [])
        ]
        same_code = [h for h in same_form if h.code == word.code and (h.code or word.tag in h.tags)]
        if word.code and not same_code:
            same_code = [Homograph(word.form, word.code, set(), {word.origin} - {""})]
            inventory.setdefault((word.form, word.tag), []).extend(same_code)
            added += same_code
        for homograph in same_code:
            homograph.tags.add(word.tag)
            homograph.rank = min(filter(None, [homograph.rank, word.rank]), default=None)
    return added


def _link_derived_words(
    homographs: list[Homograph], entries: Sequence[Entry], analyses: Analyses
) -> list[Homograph]:
    """Lend the examples of 사과하다 to 사과 (謝過), and return the roots that are no noun."""
    nominals = defaultdict(list)
    for homograph in homographs:
        if homograph.tags & NOMINALS:
            nominals[homograph.form].append(homograph)
    roots: dict[tuple[str, frozenset[str]], Homograph] = {}
    for entry in sorted(filter(morpheme_of, entries), key=lambda entry: entry.id):
        derived = DERIVED.fullmatch(entry.word) if TAGS.get(entry.pos) in PREDICATES else None
        for (start, form), uses in _parts(entry, analyses).items():
            is_root = derived and form == derived[1]
            # A root is cut from the end, because a loanword's origin has its own length.
            end = len(form) - len(entry.word) if is_root else start + len(form)
            origins = {origin[start:end] for origin in _origins(entry)} - {form}
            matches = [h for h in nominals[form] if h.origins & origins]
            if is_root:
                # Native words have no hanja to go by, and some hanja are missing or variants.
                matches = matches or [
                    h
                    for h in nominals[form]
                    if not (h.origins or origins) or _overlap(h, entry) > SAME_MEANING
                ]
                if not matches and len(uses) > 1:
                    new = Homograph(form, "", {"NNG", "XR"}, origins)
                    matches = [roots.setdefault((form, frozenset(origins)), new)]
                    matches[0].entries.append(entry)
            if matches:
                max(matches, key=lambda h: _overlap(h, entry)).derived_uses += uses
    return list(roots.values())


def _parts(entry: Entry, analyses: Analyses) -> dict[tuple[int, str], list[tuple[str, int]]]:
    """The nominal morphemes that Kiwi cuts the headword into, by their offset in it."""
    stem = entry.word.replace(" ", "")
    if TAGS.get(entry.pos) in PREDICATES:
        stem = stem[:-2]  # the last syllable of the stem fuses with endings
    parts = defaultdict(list)
    for text in examples_of(entry):
        for i, token in enumerate(analyses.get(text, ())):
            start = stem.find(token.form)
            if start >= 0 and token.pos in NOMINALS and token.form != entry.word:
                before = text[: token.start].replace(" ", "")
                after = text[token.start :].replace(" ", "")
                if before.endswith(stem[:start]) and after.startswith(stem[start:]):
                    parts[start, token.form].append((text, i))
    return parts


def _overlap(homograph: Homograph, entry: Entry) -> float:
    """How alike two words are glossed, which tells 말 (speech) from 말 (horse) for 말하다."""
    ours = {pair for own in homograph.entries for pair in _gloss_bigrams(own)}
    theirs = set(_gloss_bigrams(entry))
    return len(ours & theirs) / (len(ours | theirs) + 1)


def _gloss_bigrams(entry: Entry) -> Iterator[str]:
    for sense in entry.senses:
        definition = sense.definition or ""
        yield from (definition[i : i + 2] for i in range(len(definition) - 1))
        yield from re.findall(r"\w+", sense.vietnamese or "")


def _number_the_unnumbered(homographs: list[Homograph]) -> None:
    """Give k1, k2... to the unnumbered words that share a form and a tag with another word.

    All unnumbered words of a form are counted, in order of entry id, so that a word's number
    depends on the dictionary and the code table alone.
    """
    ambiguous = {h for group in _by_morpheme(homographs).values() if group[1:] for h in group}
    given: Counter[str] = Counter()
    for homograph in homographs:
        if not homograph.code:
            given[homograph.form] += 1
            if homograph in ambiguous:
                homograph.code = f"k{given[homograph.form]}"


def _find_uses(homograph: Homograph, analyses: Analyses) -> None:
    """Find the word in its examples, and take on the tags that Kiwi often gives it there."""
    for entry in homograph.entries:
        form, tag = morpheme_of(entry) or ("", "")
        if form == homograph.form:
            for text in examples_of(entry):
                found = find_morpheme(form, tag, analyses.get(text, ()))
                homograph.uses += [(text, i) for i in found]
    for uses in homograph.uses, homograph.derived_uses:
        seen = Counter(plain_pos(analyses[text][i].pos) for text, i in uses)
        for tag, count in seen.items():
            if count > 1 and count >= len(uses) * NEEDED_SHARE.get(tag, 0.15):
                homograph.tags.add(tag)
