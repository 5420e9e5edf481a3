from itertools import product

import numpy as np
import pytest

from kovi.phrases.alignment import align, grow_diag_final_and
from kovi.phrases.hmm import Hmm, _posteriors
from kovi.phrases.model1 import NULL_PRIOR, Emissions
from kovi.phrases.sentences import pack

WORDS = 400
ORDERS = {
    "same": lambda places: places,
    "reversed": lambda places: places[::-1],
    "verb last": lambda places: places[:1] + places[:0:-1],
    "clauses swapped": lambda places: places[len(places) // 2 :] + places[: len(places) // 2],
}


def generate(order, sentences=1500):
    """Zipfian words, some with two-word translations, among particles that translate nothing."""
    rng = np.random.default_rng(0)
    chances = 1 / np.arange(1, WORDS + 1)
    for _ in range(sentences):
        ko, content = [], []
        for word in rng.choice(WORDS, rng.integers(3, 12), p=chances / chances.sum()):
            content.append(len(ko))
            ko += [word] + [WORDS + rng.integers(3)] * (rng.random() < 0.3)
        vi, links = [], set()
        for place in order(content):
            for part in range(1 + (ko[place] % 7 == 6)):
                links.add(f"{place}-{len(vi)}")
                vi.append(2 * ko[place] + part)
        yield ko, vi, links


@pytest.mark.parametrize("order", ORDERS)
def test_finds_the_true_alignment(order):
    ko, vi, truth = zip(*generate(ORDERS[order]), strict=True)
    found = [set(line.split()) for line in align(pack(ko), pack(vi)).pharaoh()]
    right = sum(len(true & links) for true, links in zip(truth, found, strict=True))
    assert 1 - 2 * right / sum(map(len, [*truth, *found])) < 0.05


def test_stops_are_linked_and_empty_sentences_keep_their_place():
    ko, vi = pack([[0, 1], [], [0], [0, 1]]), pack([[0, 1], [], [], [0, 1]])
    stops = np.array([True, False, False, True])
    assert list(align(ko, vi, stops).pharaoh()) == ["0-0 1-1", "", "", "0-0 1-1"]


@pytest.mark.parametrize(
    ("of_ko", "of_vi", "links"),
    [
        ([0, 1], [0, 1], [(0, 0), (1, 1)]),
        ([0], [0, 0, 0], [(0, 0), (0, 1), (0, 2)]),  # grows along a row
        ([0, 1], [0, -1], [(0, 0), (1, 1)]),  # and along a diagonal
        ([0, -1, 2], [0, -1, -1], [(0, 0), (2, 2)]),  # a far link between two free words
        ([0, -1, 0], [0, -1, -1], [(0, 0)]),  # but none to a word that is taken
    ],
)
def test_grow_diag_final_and(of_ko, of_vi, links):
    merged = grow_diag_final_and(np.array(of_ko, np.int32), np.array(of_vi, np.int32))
    assert list(zip(*merged.nonzero(), strict=True)) == links


def test_forward_backward_equals_summing_over_all_paths():
    rng = np.random.default_rng(1)
    words, cells = np.arange(4, dtype=np.int32), np.arange(12, dtype=np.int32).reshape(4, 3)
    model = Hmm(Emissions(rng.random(12, np.float32), rng.random(4)), rng.random(7))
    expected, expected_jumps = np.zeros((4, 4)), np.zeros(7)
    for place, *path in product(range(3), *[range(4)] * 4):
        chance, jumps = 1.0, []
        for word, partner in enumerate(path):
            if partner == 3:
                chance *= NULL_PRIOR * model.emissions.null[word]
                continue
            moves = model.jumps[3 - place : 6 - place]
            chance *= (1 - NULL_PRIOR) * moves[partner] / moves.sum()
            chance *= float(model.emissions.pairs[cells[word, partner]])
            jumps.append(3 + partner - place)
            place = partner
        expected[words, path] += chance
        np.add.at(expected_jumps, jumps, chance)
    counted, total = np.zeros(7), expected[0].sum()
    assert _posteriors(words, cells, model, counted) == pytest.approx(expected / total)
    assert counted == pytest.approx(expected_jumps / total)
