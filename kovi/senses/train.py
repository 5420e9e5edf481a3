"""Training the sense tagger from the dictionary."""

from collections.abc import Iterable, Sequence

import numpy as np

from kovi.bitext.krdict import Entry
from kovi.console import progress_bar
from kovi.errors import KoviError
from kovi.senses.classifier import fit_word
from kovi.senses.corpus import Corpus, analyse, training_texts
from kovi.senses.encoder import train_encoder
from kovi.senses.inventory import build_inventory
from kovi.senses.wordlist import ListedWord
from kovi.text.senses import ContextEncoder, Quantized, SenseTagger


def train_tagger(
    entries: Sequence[Entry],
    steps: int,
    word_list: Iterable[ListedWord] = (),
    running_text: Iterable[str] = (),
) -> SenseTagger:
    """Train on all but the held-out examples. The word list and the text improve the priors."""
    random = np.random.default_rng(0)
    analyses = analyse(training_texts(entries, running_text))
    inventory = build_inventory(entries, analyses, word_list)
    if not any(h.uses for homographs in inventory.values() if homographs[1:] for h in homographs):
        raise KoviError("the dictionary has no homographs with examples; give the whole of KRDict")
    corpus = Corpus(analyses, inventory)
    return fit_tagger(corpus, train_encoder(corpus, steps, random), random)


def fit_tagger(corpus: Corpus, encoder: ContextEncoder, random: np.random.Generator) -> SenseTagger:
    codes = [[homograph.code for homograph in homographs] for homographs in corpus.candidates]
    codes = [found if any(found) else [] for found in codes]
    first = np.cumsum([0, *map(len, codes)])
    weights = np.zeros((first[-1], encoder.view_widths.sum()), np.float32)
    biases = np.zeros((first[-1], 2), np.float32)
    with progress_bar() as bar:
        for word in bar.track(np.flatnonzero(np.diff(first) > 1), description="Learning senses"):
            rows = slice(first[word], first[word + 1])
            weights[rows], biases[rows] = fit_word(int(word), corpus, encoder, random)
    flat_codes = np.array([code for found in codes for code in found])
    return SenseTagger(encoder, first, flat_codes, biases, Quantized.of(weights))
