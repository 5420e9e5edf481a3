"""Batched beam search, for any network."""

import torch
from torch import Tensor

from kovi.nn.network import Network
from kovi.nn.symbols import BOS, EOS, PAD, UNK


@torch.no_grad()
def beam_search(
    network: Network, source: Tensor, limit: int, beam_size: int, length_penalty: float
) -> list[list[tuple[list[int], float]]]:
    """For each sentence, up to `beam_size` pairs of pieces (without EOS) and score, best first.

    A score is log P / length ** length_penalty. A sentence is done when its best hypothesis has
    ended and `beam_size` have in all, or at `limit` pieces.
    """
    device = source.device
    finished: list[list[tuple[list[int], float]]] = [[] for _ in source]
    # Below, the first dimension is the sentences that are still being decoded.
    sentences = torch.arange(len(source), device=device)
    history = torch.full((len(source), 1, 1), BOS, device=device)
    scores = torch.zeros(len(source), 1, device=device)
    best_has_ended = torch.zeros(len(source), dtype=torch.bool, device=device)
    state = network.encode(source)

    while len(sentences):
        _, beams, length = history.shape
        log_probs, state = network.step(history[..., -1].flatten(), state)
        log_probs[:, [PAD, UNK, BOS] + [EOS] * (length == 1)] = -torch.inf
        candidates = scores[..., None] + log_probs.unflatten(0, (-1, beams))
        # At most `beam_size` of them end, so twice as many leave a full beam to go on with.
        scores, flat = candidates.flatten(1).topk(2 * beam_size)
        parents, pieces = flat // log_probs.size(1), flat % log_probs.size(1)
        history = torch.cat([history.take_along_dim(parents[..., None], 1), pieces[..., None]], 2)

        ends = (pieces == EOS) | (length >= limit)
        for row, rank in ends[:, :beam_size].nonzero().tolist():
            output = [piece for piece in history[row, rank, 1:].tolist() if piece != EOS]
            score = float(scores[row, rank]) / length**length_penalty
            finished[sentences[row]].append((output, score))
        best_has_ended |= ends[:, 0]
        enough = torch.tensor([len(finished[i]) >= beam_size for i in sentences.tolist()])
        rows = (~(best_has_ended & enough.to(device))).nonzero()

        ranks = ends[rows[:, 0]].byte().argsort(dim=1, stable=True)[:, :beam_size]
        origins = (rows * beams + parents[rows, ranks]).flatten()
        state = {name: value.index_select(0, origins) for name, value in state.items()}
        history, scores = history[rows, ranks], scores[rows, ranks]
        sentences, best_has_ended = sentences[rows[:, 0]], best_has_ended[rows[:, 0]]

    return [sorted(found, key=lambda one: -one[1])[:beam_size] for found in finished]
