import random

import pytest

from kovi.config.names import Direction
from kovi.config.system import System
from kovi.evaluation.comparison import Benchmark, Comparison, Output
from kovi.files import bundled, read_lines
from kovi.text.normalize import normalize


@pytest.fixture(scope="session")
def sentences():
    """Normalised lines of the starter corpus, by language."""
    pairs = [line.split("\t") for line in read_lines(bundled("corpus") / "starter/homographs.tsv")]
    return {
        lang: [normalize(pair[side], lang) for pair in pairs[:60]]
        for side, lang in enumerate(["ko", "vi"])
    }


@pytest.fixture(scope="session")
def corrupt():
    def corrupt(lines, rate, seed=0):
        """Replace a share of the words, and swap as many with their neighbour."""
        rng, vocabulary = random.Random(seed), " ".join(lines).split()
        noisy = []
        for line in lines:
            words = [rng.choice(vocabulary) if rng.random() < rate else w for w in line.split()]
            for i in range(len(words) - 1):
                if rng.random() < rate:
                    words[i : i + 2] = words[i + 1], words[i]
            noisy.append(" ".join(words))
        return noisy

    return corrupt


@pytest.fixture(scope="session")
def compared():
    def compared(sources, references, *outputs):
        """ko-vi outputs as those of baseline, of morp-wsd-pos, and of its second seed."""
        systems = [("baseline", 1), ("morp-wsd-pos", 1), ("morp-wsd-pos", 2)]
        curves = [{"epoch": n, "train_loss": 5 / n, "dev_loss": 6 / n} for n in (1, 2)]
        training = {"parameters": 1234, "steps": 8, "epochs": 2, "seconds": 61, "curves": curves}
        return Comparison.of(
            Benchmark("my_test", Direction.KO_VI, sources, references, [""] * len(sources)),
            [
                Output(System(variant=variant, direction="ko-vi", seed=seed), lines, training)
                for (variant, seed), lines in zip(systems, outputs, strict=False)
            ],
        )

    return compared


@pytest.fixture(scope="session")
def comparison(compared, sentences, corrupt):
    """A baseline, and a far better system with two seeds."""
    outputs = [corrupt(sentences["vi"], rate) for rate in (0.4, 0.1, 0.05)]
    return compared(sentences["ko"], sentences["vi"], *outputs)
