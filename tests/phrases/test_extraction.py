from collections import Counter, defaultdict
from itertools import combinations, product
from math import log, prod
from statistics import mean

import numpy as np
import pytest
from scipy.stats import hypergeom

from kovi.phrases.alignment import Alignment
from kovi.phrases.extraction import extract
from kovi.phrases.pruning import prune
from kovi.phrases.sentences import pack

NAMES = [str(word) for word in range(100)]


def table_of(corpus):
    ko, vi = pack(ko for ko, _, _ in corpus), pack(vi for _, vi, _ in corpus)
    ends = [
        (ko.bounds[n] + i, vi.bounds[n] + j)
        for n, (_, _, links) in enumerate(corpus)
        for i, j in sorted(links)
    ]
    ko_ends, vi_ends = np.array(ends, np.int64).reshape(-1, 2).T.copy()
    return extract(Alignment(ko, vi, ko_ends, vi_ends), NAMES, NAMES)


def random_corpus(seed):
    rng = np.random.default_rng(seed)
    corpus = []
    for _ in range(40):
        ko, vi = (rng.integers(5, size=rng.integers(1, 9)).tolist() for _ in range(2))
        places = product(range(len(ko)), range(len(vi)))
        corpus.append((ko, vi, {link for link in places if rng.random() < 0.15}))
    return corpus


def spans(words):
    bounds = combinations(range(len(words) + 1), 2)
    return {range(a, b): " ".join(map(str, words[a:b])) for a, b in bounds if b - a <= 5}


def word_weights(corpus):
    """Koehn's weight of each word of the second side, by sentence."""
    partners = [
        [[given[i] for i, to in links if to == j] or [None] for j in range(len(words))]
        for given, words, links in corpus
    ]
    counts = defaultdict(Counter)
    for (given, words, links), sentence in zip(corpus, partners, strict=True):
        for word, its_partners in zip(words, sentence, strict=True):
            for partner in its_partners:
                counts[partner][word] += 1
        for i in set(range(len(given))) - {i for i, _ in links}:
            counts[given[i]][None] += 1
    return [
        [
            mean(counts[partner][word] / counts[partner].total() for partner in its_partners)
            for word, its_partners in zip(words, sentence, strict=True)
        ]
        for (_, words, _), sentence in zip(corpus, partners, strict=True)
    ]


def instances_by_definition(corpus):
    of_vi = word_weights(corpus)
    of_ko = word_weights([(vi, ko, {(j, i) for i, j in links}) for ko, vi, links in corpus])
    found = defaultdict(list)
    for n, (ko, vi, links) in enumerate(corpus):
        for (rows, source), (columns, target) in product(spans(ko).items(), spans(vi).items()):
            touched = [(i, j) for i, j in links if i in rows or j in columns]
            if touched and all(i in rows and j in columns for i, j in touched):
                bits = sum(1 << 5 * (i - rows[0]) + j - columns[0] for i, j in touched)
                weights = prod(of_ko[n][i] for i in rows), prod(of_vi[n][j] for j in columns)
                found[source, target].append((n, bits, *weights))
    return found


@pytest.mark.parametrize("seed", range(3))
def test_every_column_equals_its_definition(seed):
    corpus = random_corpus(seed)
    expected = instances_by_definition(corpus)
    totals = Counter()
    for (ko, vi), instances in expected.items():
        totals.update({("ko", ko): len(instances), ("vi", vi): len(instances)})
    in_ko, in_vi = (
        Counter(phrase for pair in corpus for phrase in set(spans(pair[side]).values()))
        for side in range(2)
    )
    rows = table_of(corpus).to_pylist()
    assert sorted((row["ko"], row["vi"]) for row in rows) == sorted(expected)
    for row in rows:
        sentences, bits, lex_ko, lex_vi = zip(*expected[row["ko"], row["vi"]], strict=True)
        assert row["count"] == len(sentences)
        assert row["links"] in bits
        assert [row["p_vi"], row["p_ko"], row["lex_ko"], row["lex_vi"]] == pytest.approx(
            [
                len(sentences) / totals["ko", row["ko"]],
                len(sentences) / totals["vi", row["vi"]],
                max(lex_ko),
                max(lex_vi),
            ]
        )
        met, ko_count, vi_count = len(set(sentences)), in_ko[row["ko"]], in_vi[row["vi"]]
        above_chance = met * 40 > ko_count * vi_count
        chance = hypergeom.sf(met - 1, 40, ko_count, vi_count) if above_chance else 1
        assert row["significance"] == pytest.approx(-log(chance) - log(40), abs=1e-4)


def test_no_links_make_an_empty_table():
    assert len(prune(table_of([([0], [0], set())]))) == 0


def test_pruning_keeps_repeated_phrases_and_single_words_but_not_chance_phrases():
    diagonal = {(0, 0), (1, 1)}
    once = [([word, word + 1], [word, word + 1], diagonal) for word in range(2, 60, 2)]
    kept = prune(table_of([([0, 1], [0, 1], diagonal)] * 2 + once))
    assert set(kept["ko"].to_pylist()) == {"0 1", *NAMES[:60]}


def test_pruning_keeps_only_the_best_of_a_words_many_translations():
    scattered = [([0], [word, word + 1], {(0, 0), (0, 1)}) for word in range(0, 40, 2)]
    kept = prune(table_of([*scattered, scattered[-1]]))
    assert len(kept) == 5
    assert "38 39" in kept["vi"].to_pylist()
