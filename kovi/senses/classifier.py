"""One ambiguous word's classifier, and how common each of its homographs is.

The dictionary gives every homograph about as many examples, so they say nothing of frequency, and
they miss many uses of a common one. Both are learnt from the word's unlabelled occurrences.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve
from scipy.special import softmax

from kovi.senses.corpus import Corpus
from kovi.senses.inventory import Homograph
from kovi.text.senses import ContextEncoder, Floats, Ints, unit

MAX_LABELLED = 100  # per homograph
MAX_UNLABELLED = 300
RIDGE = 0.3
BALANCE = 0.5  # at 1, all homographs would weigh the same however many examples they have
DERIVED_WEIGHT = 0.5
UNLABELLED_WEIGHT = 0.3
ROUNDS = 2
# Ridge scores times these are logits. Self-training trusts them less, since many unlabelled
# contexts are unlike any example.
SHARPNESS, SELF_TRAINING_SHARPNESS = 12, 7
# The trade-off between rare homographs in telling contexts and common ones in bland contexts.
PRIOR_WEIGHT = 0.8
# How many occurrences the first guess at frequency is worth, with and without a listed rank.
RANK_TRUST, LEVEL_TRUST = 1000, 20
RANK_OF_LEVEL = {"초급": 8000, "중급": 12000, "고급": 32000}
RANK_OF_REST = 48000


class Examples(NamedTuple):
    contexts: Floats  # [example, context]
    targets: Floats  # [example, homograph], each row summing to 1
    weights: Floats


def fit_word(
    word: int, corpus: Corpus, encoder: ContextEncoder, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The weights [homograph, context] and biases that give the word's logits."""
    homographs = corpus.candidates[word]
    own = [corpus.positions(homograph.uses) for homograph in homographs]
    derived = [corpus.positions(homograph.derived_uses) for homograph in homographs]
    labelled = _labelled(homographs, own, derived, corpus, encoder, random)
    guess = _guess_shares(
        homographs,
        [corpus.stream.words[np.r_[a, b]] == word for a, b in zip(own, derived, strict=True)],
    )
    trust = RANK_TRUST if any(homograph.rank for homograph in homographs) else LEVEL_TRUST

    # Examples of other words are running text as far as this word is concerned.
    others = np.setdiff1d(corpus.occurrences(word), np.concatenate(own))
    others = random.permutation(others)[:MAX_UNLABELLED]
    contexts = encoder.encode(corpus.stream, others)
    known = np.stack([np.isin(others, positions) for positions in derived], axis=1)

    weights, shares = _ridge(labelled), guess
    for _ in range(ROUNDS):
        likelihood = softmax(SELF_TRAINING_SHARPNESS * contexts @ weights + 5 * known, axis=1)
        shares, posterior = estimate_shares(likelihood, guess, trust)
        guessed = contexts, posterior, UNLABELLED_WEIGHT * posterior.max(axis=1) ** 2
        weights = _ridge(Examples(*map(np.concatenate, zip(labelled, guessed, strict=True))))
    return SHARPNESS * weights.T, PRIOR_WEIGHT * np.log(shares)


def estimate_shares(likelihood: Floats, guess: Floats, trust: float) -> tuple[Floats, Floats]:
    """Class shares by EM (Saerens et al., 2002) under a Dirichlet prior, and the posteriors."""
    shares = guess
    for _ in range(10):
        posterior = likelihood * shares
        posterior /= posterior.sum(axis=1, keepdims=True)
        shares = (posterior.sum(axis=0) + trust * guess) / (len(posterior) + trust)
    return shares, posterior


def _labelled(
    homographs: Sequence[Homograph],
    own: Sequence[Ints],
    derived: Sequence[Ints],
    corpus: Corpus,
    encoder: ContextEncoder,
    random: np.random.Generator,
) -> Examples:
    """Each homograph's examples, then its definitions as one more example."""
    positions, labels, weights = [], [], []
    for label, (ours, lent) in enumerate(zip(own, derived, strict=True)):
        kept = np.r_[random.permutation(ours), random.permutation(lent)][:MAX_LABELLED]
        positions += list(kept)
        labels += [label] * len(kept)
        weights += [1 if i < len(ours) else DERIVED_WEIGHT for i in range(len(kept))]
    contexts = encoder.encode(corpus.stream, np.array(positions, np.int64))
    definitions = np.zeros((len(homographs), contexts.shape[1]), np.float32)
    for row, homograph in zip(definitions, homographs, strict=True):
        words = corpus.words(corpus.definitions(homograph.entries))
        topic = unit(np.exp(encoder.salience[words, 0]) @ encoder.vectors.rows(words))
        row[: len(topic)] = topic
    targets = np.eye(len(homographs), dtype=np.float32)
    return Examples(
        np.r_[contexts, definitions],
        np.r_[targets[labels], targets],
        np.r_[weights, np.ones(len(homographs))].astype(np.float32),
    )


def _guess_shares(homographs: Sequence[Homograph], tagged_alike: Sequence[Ints]) -> Floats:
    """Zipf's law on ranks, times how often Kiwi gives each homograph this word's tag."""
    frequencies = []
    for homograph, alike in zip(homographs, tagged_alike, strict=True):
        levels = (RANK_OF_LEVEL.get(entry.level or "", RANK_OF_REST) for entry in homograph.entries)
        meanings = sum(len(entry.senses) for entry in homograph.entries) or 1
        rank = homograph.rank or min(levels, default=RANK_OF_REST) / meanings**0.5
        frequencies.append((alike.sum() + 0.3) / (len(alike) + 0.6) / rank)
    return (np.array(frequencies) / sum(frequencies)).astype(np.float32)


def _ridge(examples: Examples) -> Floats:
    """Weighted ridge regression [context, homograph], solved in the dual as examples are few."""
    contexts, targets, weights = examples
    weights = weights * (targets @ (weights @ targets / 10) ** -BALANCE)
    kernel = contexts @ contexts.T + np.diag(RIDGE / weights)
    return contexts.T @ solve(kernel, targets - 1 / targets.shape[1], assume_a="pos")
