"""Learning the context encoder on made-up homographs.

A real homograph has about ten examples, too few to learn where its evidence lies. But telling
unambiguous words apart by their contexts is the same task, and the dictionary has tens of
thousands of them. Each step draws some, with a few examples each, and asks that every example lie
nearest to the centroid of its word's other examples (as in prototypical networks).
"""

from collections import defaultdict

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from kovi.console import progress_bar
from kovi.senses.corpus import Corpus
from kovi.senses.vectors import principal_components, word_features
from kovi.text.senses import KIND_COUNT, OFFSETS, ContextEncoder, Ints, Quantized

VIEW_WIDTHS = (320, 128, 128)  # topic, left, right
WORDS_PER_STEP = 128
EXAMPLES_PER_WORD = 6
WORD_DROPOUT = 0.1
TUNED_WORDS = 2000  # the commonest words also get parameters of their own


class Network(nn.Module):
    """`ContextEncoder`, with its tables computed from the words' features."""

    def __init__(self, corpus: Corpus) -> None:
        super().__init__()
        features, views = word_features(corpus), len(VIEW_WIDTHS)
        _, rotation = principal_components(features, corpus, VIEW_WIDTHS[0], whitening=0.3)
        length = np.linalg.norm(features @ rotation, axis=1).mean()
        rarity = np.log(corpus.counts.sum() / (corpus.counts + 5))
        informative = np.maximum(rarity - 3, 0.5) * np.where(corpus.is_content, 1, 0.3)
        self.corpus = corpus
        self.features = torch.from_numpy(features)
        self.informative = torch.tensor(np.log(informative), dtype=torch.float32)

        self.projection = nn.Parameter(torch.tensor(rotation / length))
        self.tuned = nn.Parameter(torch.zeros(TUNED_WORDS + 1, views + VIEW_WIDTHS[0]))
        self.gate = nn.Parameter(torch.zeros(features.shape[1], views))
        self.rarity_power = nn.Parameter(torch.tensor([1.0, 0.3, 0.3]))
        self.cue_bias = nn.Parameter(_initial_cue_bias(corpus.vocabulary.cues_per_kind))
        self.log_scales = nn.Parameter(torch.tensor([0.0, -0.7, -0.7]))
        self.log_sharpness = nn.Parameter(torch.tensor(3.0))

    def tables(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """The words' vectors and salience."""
        features, views = self.features[words], len(VIEW_WIDTHS)
        own = functional.embedding(words.clamp(max=TUNED_WORDS), self.tuned, TUNED_WORDS)
        salience = features @ self.gate + self.informative[words, None] * self.rarity_power
        return features @ self.projection + own[:, views:], salience + 3 * own[:, :views]

    def forward(self, words: Tensor, cues: Tensor) -> Tensor:
        distinct, columns = words.unique(return_inverse=True)
        vectors, salience = self.tables(distinct)
        bias = functional.embedding(cues, self.cue_bias).sum(0)
        weights = (functional.embedding(columns, salience) + bias).exp() * (words > 0)[..., None]
        views = []
        for view, width in enumerate(VIEW_WIDTHS):
            table, weight = vectors[:, :width].contiguous(), weights[..., view].contiguous()
            total = functional.embedding_bag(columns, table, mode="sum", per_sample_weights=weight)
            views.append(functional.normalize(total, eps=1e-4) * self.log_scales[view].exp())
        return functional.normalize(torch.cat(views, dim=1))

    def loss(self, positions: Ints, random: np.random.Generator) -> Tensor:
        """`positions` is [word, example]."""
        words, cues = self.corpus.vocabulary.windows(self.corpus.stream, positions.ravel())
        words *= random.random(words.shape) > WORD_DROPOUT
        contexts = self(torch.from_numpy(words), torch.from_numpy(cues)).unflatten(
            0, positions.shape
        )
        totals = contexts.sum(1, keepdim=True)
        to_all = contexts @ functional.normalize(totals[:, 0]).T
        to_own = (contexts * functional.normalize(totals - contexts, dim=2)).sum(2, keepdim=True)
        labels = torch.arange(len(positions))[:, None].expand(positions.shape)
        logits = to_all.scatter(2, labels[..., None], to_own) * self.log_sharpness.exp()
        return functional.cross_entropy(logits.flatten(0, 1), labels.flatten())

    @torch.no_grad()
    def export(self) -> ContextEncoder:
        vectors, salience = self.tables(torch.arange(len(self.features)))
        return ContextEncoder(
            self.corpus.vocabulary,
            Quantized.of(vectors.numpy()),
            salience.numpy(),
            self.cue_bias.detach().numpy(),
            np.array(VIEW_WIDTHS),
            self.log_scales.exp().numpy(),
        )


def _initial_cue_bias(cues_per_kind: int) -> Tensor:
    """The topic view starts out wide, and the other two on the nearest words of their side."""
    distance = np.log(np.abs(OFFSETS))
    left, right = (-2 * distance - 4 * wrong_side for wrong_side in (OFFSETS > 0, OFFSETS < 0))
    bias = torch.zeros(KIND_COUNT, cues_per_kind, len(VIEW_WIDTHS))
    bias[:, : len(OFFSETS)] = torch.tensor(np.c_[-0.65 * distance, left, right])
    return bias.flatten(0, 1)


def _pools(corpus: Corpus) -> list[list[Ints]]:
    """Unambiguous words as their positions, pooled by kind of word and by source of examples.

    A word's own examples are telling, and its other occurrences are often bland. Both are needed.
    """
    ambiguous = {h for homographs in corpus.candidates if homographs[1:] for h in homographs}
    pools = defaultdict(list)
    for homograph in dict.fromkeys(h for homographs in corpus.candidates for h in homographs):
        if homograph not in ambiguous and len(homograph.uses) >= EXAMPLES_PER_WORD:
            positions = corpus.positions(homograph.uses)
            kind = corpus.vocabulary.kinds[corpus.stream.words[positions[0]]]
            pools[kind, "own"].append(positions)
    for word, homographs in enumerate(corpus.candidates):
        if len(homographs) == 1 and corpus.counts[word] >= 2 * EXAMPLES_PER_WORD:
            pools[corpus.vocabulary.kinds[word], "any"].append(corpus.occurrences(word))
    return list(pools.values())


def train_encoder(corpus: Corpus, steps: int, random: np.random.Generator) -> ContextEncoder:
    network, pools = Network(corpus), _pools(corpus)
    if not pools:
        return network.export()
    # Verbs are few among the entries but many among the homographs of running text.
    shares = np.array([len(words) for words in pools]) ** 0.6
    tables = {"projection", "tuned"}
    optimiser = torch.optim.Adam(
        {"params": [parameter], "lr": 1e-3 if name in tables else 1e-2}
        for name, parameter in network.named_parameters()
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 20, 1 - step / steps)
    )
    with progress_bar() as bar:
        for _ in bar.track(range(steps), description="Learning contexts"):
            words = pools[random.choice(len(pools), p=shares / shares.sum())]
            drawn = random.permutation(len(words))[:WORDS_PER_STEP]
            positions = [random.choice(words[i], EXAMPLES_PER_WORD, replace=False) for i in drawn]
            optimiser.zero_grad()
            network.loss(np.array(positions), random).backward()
            optimiser.step()
            schedule.step()
    return network.export()
