"""Three kinds of knowledge about each morpheme, from which the encoder learns its word vectors."""

import re
from collections.abc import Iterator
from itertools import pairwise, repeat
from operator import attrgetter

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from kovi.senses.corpus import Corpus
from kovi.senses.wordlist import HANJA
from kovi.text.korean import kiwi
from kovi.text.senses import Floats, unit
from kovi.text.tokens import plain_pos

WIDTH = 256  # of each kind; also the width of Kiwi's embeddings
# Any morphemes will do, so long as they are well over WIDTH in number.
ANCHORS = range(100, 6100, 15)


def word_features(corpus: Corpus) -> Floats:
    """[word, 3 * WIDTH]: what can stand in its place, what it occurs with, and what it means."""
    return np.hstack(
        [
            principal_components(_kiwi_embeddings(corpus), corpus, WIDTH, whitening=0.7)[0],
            principal_components(_factorise(_cooccurrences(corpus)), corpus, WIDTH, whitening=0)[0],
            _factorise(_glosses(corpus)),
        ]
    )


def principal_components(
    vectors: Floats, corpus: Corpus, width: int, whitening: float
) -> tuple[Floats, Floats]:
    """Centred, rotated unit vectors, and the rotation. A row of zeros is unknown and stays so."""
    known = np.count_nonzero(vectors, axis=1) > 0
    share = np.sqrt(np.minimum(corpus.counts, 200), dtype=np.float32) * known
    share /= max(share.sum(), 1)
    centred = (vectors - share @ vectors) * known[:, None]
    variances, axes = np.linalg.eigh((centred * share[:, None]).T @ centred)
    rotation = (axes / np.maximum(variances, 1e-6) ** (whitening / 2))[:, ::-1][:, :width]
    return unit(centred @ rotation), rotation


def _kiwi_embeddings(corpus: Corpus) -> Floats:
    """The embeddings of Kiwi's language model, up to a rotation.

    Kiwi gives out only their cosines, but the cosines to a spanning set of anchors determine them.
    """
    analyser = kiwi()

    def cosines(morpheme: int) -> Floats:
        found = map(analyser.morpheme_similarity, repeat(morpheme), ANCHORS)
        return np.nan_to_num(np.fromiter(found, np.float32))

    ids: dict[tuple[str, str], int] = {}
    for known in sorted(
        analyser.most_similar_morphemes(ANCHORS[0], top_n=10**6), key=attrgetter("id")
    ):
        for tag in known.tag, plain_pos(known.tag), known.tag[0]:
            ids.setdefault((known.form, tag), known.id)
    table = np.zeros((len(corpus.counts), len(ANCHORS)), np.float32)
    for word, (form, tag) in enumerate(corpus.vocabulary.morphemes):
        found = ids.get((form, tag)) or ids.get((form, plain_pos(tag))) or ids.get((form, tag[:1]))
        if form and found:
            table[word] = cosines(found)
    variances, axes = np.linalg.eigh(np.array([cosines(anchor) for anchor in ANCHORS], float))
    return (table @ (axes[:, -WIDTH:] / np.sqrt(variances[-WIDTH:]))).astype(np.float32)


def _cooccurrences(corpus: Corpus) -> csr_array:
    """How often two content words share a sentence. A definition includes its headword."""
    stream = corpus.stream
    content = corpus.is_content[stream.words]
    headwords = [
        (sentence, word)
        for word, homographs in enumerate(corpus.candidates)
        for homograph in homographs
        for sentence in corpus.definitions(homograph.entries)
    ]
    cells = np.c_[
        [stream.sentence[content], stream.words[content]], np.array(headwords, int).reshape(-1, 2).T
    ]
    shape = len(stream.starts), len(corpus.counts)
    present = csr_array((np.ones(cells.shape[1], np.float32), tuple(cells)), shape).sign()
    counts = (present.T @ present).tocsr()
    counts.setdiag(0)
    counts.eliminate_zeros()
    return counts


def _glosses(corpus: Corpus) -> csr_array:
    """Each word as a bag of its definitions' words, its hanja and its Vietnamese equivalents."""

    def terms(word: int) -> Iterator[str]:
        yield from [str(word)] * 2  # so that it resembles the words that are defined by it
        for homograph in corpus.candidates[word]:
            defining = corpus.words(corpus.definitions(homograph.entries))
            yield from map(str, defining[corpus.is_content[defining]])
            yield from re.findall(HANJA, "".join(homograph.origins)) * 2
            glosses = (sense.vietnamese or "" for e in homograph.entries for sense in e.senses)
            for equivalent in re.split("[,;]", ",".join(glosses).lower()):
                syllables = re.findall(r"[^\W\d]+", equivalent)
                yield from syllables
                yield from map(" ".join, pairwise(syllables))

    counts = csr_array(CountVectorizer(analyzer=terms).fit_transform(range(len(corpus.counts))))
    return counts[:, (counts > 0).sum(axis=0) > 1]


def _factorise(counts: csr_array) -> Floats:
    """Unit vectors from the SVD of positive pointwise mutual information (Levy et al., 2015)."""
    cells = counts.tocoo()
    rows, columns = counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    pmi = np.log(cells.data * columns.sum() / rows[cells.row] / columns[cells.col])
    positive = csr_array((pmi.clip(0).astype(np.float32), cells.coords), counts.shape)
    positive.eliminate_zeros()
    vectors = np.zeros((counts.shape[0], WIDTH), np.float32)
    if positive.nnz:
        left, singular, _ = randomized_svd(normalize(positive), WIDTH, n_iter=2, random_state=0)
        vectors[:, : len(singular)] = left * np.sqrt(singular) * (positive.sum(axis=1) > 0)[:, None]
    return unit(vectors)
