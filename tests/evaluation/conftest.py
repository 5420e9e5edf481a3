import random

import pytest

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
