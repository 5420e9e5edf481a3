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
MAX_UNLABELLED = 500
RIDGE = 0.2
TYPICAL_EXAMPLES = 10
BALANCE = 0.5  # at 1, all homographs would weigh the same however many examples they have
DERIVED_WEIGHT = 0.5
UNLABELLED_WEIGHT = 0.3
ROUNDS = 2
# Ridge scores times these are logits. Self-training trusts them less, since many unlabelled
# contexts are unlike any example.
SHARPNESS, SELF_TRAINING_SHARPNESS = 12, 7
# What it adds to a logit that the dictionary derives the word at hand from the homograph.
PROOF = 5
# These trade rare homographs in telling contexts against common ones in bland contexts. The floor
# is added to each count, so that the priors of rare words, which are poorly known, stay flat.
PRIOR_WEIGHT, PRIOR_FLOOR = 1.3, 50
TEMPERATURE = 2  # brings mean confidence down to accuracy, and changes no choice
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
    """The weights [homograph, context] and biases [homograph, 2] that give the word's logits."""
    homographs, words = corpus.candidates[word], corpus.stream.words
    own = [corpus.positions(homograph.uses) for homograph in homographs]
    derived = [corpus.positions(homograph.derived_uses) for homograph in homographs]
    labelled = _labelled(homographs, own, derived, corpus, encoder, random)
    # Kiwi's tag is evidence too: it seldom takes 배 "ship" for a bound noun.
    tagged_alike = [words[np.r_[a, b]] == word for a, b in zip(own, derived, strict=True)]
    guess = np.array([(alike.sum() + 0.3) / (len(alike) + 0.6) for alike in tagged_alike])
    guess /= [_rank(homograph) for homograph in homographs]
    guess = (guess / guess.sum()).astype(np.float32)
    trust = RANK_TRUST if any(homograph.rank for homograph in homographs) else LEVEL_TRUST

    # Examples of other words are running text as far as this word is concerned.
    others = np.setdiff1d(corpus.occurrences(word), np.concatenate(own))
    sample = random.permutation(others)[:MAX_UNLABELLED]
    contexts = encoder.encode(corpus.stream, sample)
    known = np.stack([np.isin(sample, positions) for positions in derived], axis=1)

    weights, shares = _ridge(labelled), guess
    for _ in range(ROUNDS):
        likelihood = softmax(SELF_TRAINING_SHARPNESS * contexts @ weights + PROOF * known, axis=1)
        shares, posterior = estimate_shares(likelihood, guess, trust)
        guessed = contexts, posterior, UNLABELLED_WEIGHT * posterior.max(axis=1) ** 2
        weights = _ridge(Examples(*map(np.concatenate, zip(labelled, guessed, strict=True))))

    prior = PRIOR_WEIGHT * np.log((len(others) + 1) * shares + PRIOR_FLOOR)
    is_root = np.array([corpus.vocabulary.makes_predicate[words[at + 1]].any() for at in derived])
    only_root = is_root & [not (homograph.uses or homograph.rank) for homograph in homographs]
    biases = prior[:, None] + PROOF * np.c_[~only_root, is_root]
    return SHARPNESS / TEMPERATURE * weights.T, biases / TEMPERATURE


def estimate_shares(likelihood: Floats, guess: Floats, trust: float) -> tuple[Floats, Floats]:
    """Class shares by EM (Saerens et al., 2002) under a Dirichlet prior, and the posteriors."""
    shares = guess
    for _ in range(20):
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


def _rank(homograph: Homograph) -> float:
    """Its rank by frequency, or a guess at it. By Zipf's law, frequency goes as the inverse."""
    levels = (RANK_OF_LEVEL.get(entry.level or "", RANK_OF_REST) for entry in homograph.entries)
    meanings = sum(len(entry.senses) for entry in homograph.entries) or 1
    return homograph.rank or min(levels, default=RANK_OF_REST) / meanings**0.5


def _ridge(examples: Examples) -> Floats:
    """Weighted ridge regression [context, homograph], solved in the dual as examples are few."""
    contexts, targets, weights = examples
    balanced = weights * (targets @ (weights @ targets / TYPICAL_EXAMPLES) ** -BALANCE)
    kernel = contexts @ contexts.T + np.diag(RIDGE / balanced)
    return contexts.T @ solve(kernel, targets - 1 / targets.shape[1], assume_a="pos")
