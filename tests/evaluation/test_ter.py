import random

import numpy as np
import pytest
from sacrebleu.metrics import TER
from sacrebleu.metrics.lib_ter import BeamEditDistance

from kovi.evaluation.metrics import Sacre
from kovi.evaluation.ter import CompiledTER, _beam_distance


@pytest.mark.parametrize(
    ("lengths", "reference_lengths", "vocabulary", "trials"),
    [
        ((0, 12), (0, 12), 4, 200),  # many ties
        ((15, 30), (15, 30), 25, 15),
        ((1, 3), (100, 160), 30, 15),  # the beam widens
        ((50, 70), (1, 5), 10, 10),
        ((30, 70), (30, 70), 150, 8),
        ((30, 30), (30, 30), 2, 1),  # the limit on candidates
    ],
)
def test_counts_are_sacrebleus(lengths, reference_lengths, vocabulary, trials):
    rng = random.Random(0)
    ours, theirs = Sacre(CompiledTER()), Sacre(TER())
    for _ in range(trials):
        hypothesis, reference = (
            " ".join(f"w{rng.randrange(vocabulary)}" for _ in range(rng.randint(*bounds)))
            for bounds in (lengths, reference_lengths)
        )
        assert ours.count(reference, [hypothesis]) == theirs.count(reference, [hypothesis])
    assert ours.signature == theirs.signature


@pytest.mark.parametrize("offset", range(22, 29))
def test_the_beam_ends_where_sacrebleus_does(offset):
    shared = list(range(35))
    early, late = shared + [-1] * offset, [-2] * offset + shared
    for words, target in [(early, late), (late, early)]:
        cost, trace = _beam_distance(np.array(words, np.int32), np.array(target, np.int32))
        assert (cost, trace.tobytes().decode()) == BeamEditDistance(target)(words)
