"""The tagger's training text: split, analysed and numbered."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from kovi.bitext.krdict import Entry, Example
from kovi.console import progress_bar
from kovi.errors import KoviError
from kovi.files import read_lines
from kovi.senses.inventory import Analyses, Inventory
from kovi.text import korean
from kovi.text.normalize import normalize, script_language
from kovi.text.parallel import chunks
from kovi.text.senses import Ints, Vocabulary
from kovi.text.tokens import Token, plain_pos

MIN_COUNT = 2
MAX_LINES_PER_FILE = 6000
FUNCTION_TAGS = ("J", "E", "S", "W", "Z", "U", "VC", "VX", "XSV", "XSA", "XSM", "IC", "MAJ")


def is_held_out(example: Example) -> bool:
    """A tenth of the full sentences are kept for scoring, the same ones in every release."""
    return example.type != "phrase" and zlib.crc32(example.text.strip().encode()) % 10 == 0


def sample_text(path: Path) -> list[str]:
    """Korean lines from all over a file, few enough that no one source decides the priors."""
    cells = (cell.strip() for line in read_lines(path) for cell in line.split("\t"))
    lines = [cell for cell in cells if script_language(cell) == "ko"]
    if not lines:
        raise KoviError(f"{path} has no Korean text")
    return lines[:: len(lines) // MAX_LINES_PER_FILE + 1]


def training_texts(entries: Sequence[Entry], more: Iterable[str]) -> list[str]:
    """Examples, definitions and `more`, without any held-out sentence wherever it recurs."""
    senses = [sense for entry in entries for sense in entry.senses]
    examples = [example for sense in senses for example in sense.examples]
    held_out = {example.text.strip() for example in examples if is_held_out(example)}
    texts = [example.text for example in examples] + [sense.definition or "" for sense in senses]
    return [text for text in dict.fromkeys([*texts, *more]) if text.strip() not in held_out]


def analyse(texts: Sequence[str]) -> Analyses:
    """The morphemes of each text, by the text as it was given."""
    analyses = {}
    shared: dict[Token, Token] = {}  # equal tokens are stored once, or they would take gigabytes
    with progress_bar() as bar:
        for chunk in bar.track(list(chunks(texts, 4000)), description="Analysing"):
            sentences = korean.morphemes([normalize(text, "ko") for text in chunk])
            for text, tokens in zip(chunk, sentences, strict=True):
                analyses[text] = tuple(shared.setdefault(token, token) for token in tokens)
    return analyses


class Corpus:
    """Analysed text as one stream of word ids."""

    def __init__(self, analyses: Analyses, inventory: Inventory) -> None:
        self.vocabulary = _vocabulary(analyses, inventory)
        self.stream = self.vocabulary.stream(list(analyses.values()))
        self.sentence_of = {text: sentence for sentence, text in enumerate(analyses)}
        morphemes = self.vocabulary.morphemes
        self.counts = np.bincount(self.stream.words, minlength=len(morphemes))
        self._by_word = np.split(self.stream.words.argsort(kind="stable"), self.counts.cumsum())
        self.counts[[not form for form, _ in morphemes]] = 0
        self.is_content = np.array(
            [bool(form) and not tag.startswith(FUNCTION_TAGS) for form, tag in morphemes]
        )
        # What each word can be. Kiwi's mark of conjugation stays in the word: 묻/VV-I is to ask.
        self.candidates = [inventory.get((form, plain_pos(tag)), []) for form, tag in morphemes]

    def positions(self, uses: Iterable[tuple[str, int]]) -> Ints:
        starts = self.stream.starts
        return np.array([starts[self.sentence_of[text]] + i for text, i in uses], np.int64)

    def occurrences(self, word: int) -> Ints:
        return self._by_word[word]

    def definitions(self, entries: Iterable[Entry]) -> list[int]:
        """The sentences that define the entries."""
        texts = (sense.definition for entry in entries for sense in entry.senses)
        return [self.sentence_of[text] for text in texts if text and text in self.sentence_of]

    def words(self, sentences: Iterable[int]) -> Ints:
        spans = (self.stream.sentence.searchsorted([i, i + 1]) for i in sentences)
        return np.array([word for span in spans for word in self.stream.words[slice(*span)]], int)


def _vocabulary(analyses: Analyses, inventory: Inventory) -> Vocabulary:
    """The morphemes that recur, commonest first, and all that have a code."""
    counts = Counter(token[:2] for tokens in analyses.values() for token in tokens)
    coded = {key for key, homographs in inventory.items() if homographs[0].code or homographs[1:]}
    morphemes = [
        (form, tag)
        for (form, tag), count in counts.most_common()
        if (form, plain_pos(tag)) in coded
        # Numbers, addresses and the like say no more than their tag does.
        or (count >= MIN_COUNT and not tag.startswith(("W", "SN", "SL")) and form.isprintable())
    ]
    unseen = sorted(coded - set(morphemes))
    unknown = sorted({("", tag) for _, tag in counts})
    return Vocabulary([("", ""), *unknown, *morphemes, *unseen])
