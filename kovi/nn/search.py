"""Batched beam search, for any network."""

import torch
from torch import Tensor

from kovi.config.system import DecodingSettings
from kovi.nn.network import Network, State
from kovi.nn.symbols import BOS, EOS, PAD, UNK


def next_log_probs(
    network: Network, previous: Tensor, state: State, is_first: bool
) -> tuple[Tensor, State]:
    """[batch, pieces], over the pieces that may follow `previous` [batch]. No output is empty."""
    hidden, state = network.decode(previous[:, None], state)
    logits = hidden[:, 0] @ network.target_embedding.weight.T
    logits[:, [PAD, UNK, BOS] + [EOS] * is_first] = -torch.inf
    return logits.log_softmax(1), state


@torch.no_grad()
def beam_search(
    network: Network, source: Tensor, limit: int, settings: DecodingSettings
) -> list[list[tuple[list[int], float]]]:
    """For each sentence, up to `beam_size` pairs of pieces (without EOS) and score, best first.

    A score is log P / length ** length_penalty. As in CTranslate2, a sentence is done when
    `settings.candidates` hypotheses have ended, or at `limit` pieces.
    """
    device, beam_size = source.device, settings.beam_size
    finished: list[list[tuple[list[int], float]]] = [[] for _ in source]
    # Below, the first dimension is the sentences that are still being decoded.
    sentences = torch.arange(len(source), device=device)
    history = torch.full((len(source), 1, 1), BOS, device=device)
    scores = torch.zeros(len(source), 1, device=device)
    state = network.encode(source)

    while len(sentences):
        _, beams, length = history.shape
        log_probs, state = next_log_probs(network, history[..., -1].flatten(), state, length == 1)
        candidates = scores[..., None] + log_probs.unflatten(0, (-1, beams))
        # At most `beam_size` of them end, so twice as many leave a full beam to go on with.
        scores, flat = candidates.flatten(1).topk(2 * beam_size)
        parents, pieces = flat // log_probs.size(1), flat % log_probs.size(1)
        history = torch.cat([history.take_along_dim(parents[..., None], 1), pieces[..., None]], 2)

        ends = (pieces == EOS) | (length >= limit)
        for row, rank in ends[:, :beam_size].nonzero().tolist():
            output = [piece for piece in history[row, rank, 1:].tolist() if piece != EOS]
            score = float(scores[row, rank]) / length**settings.length_penalty
            finished[sentences[row]].append((output, score))
        if length >= limit:
            break
        goes_on = [len(finished[index]) < settings.candidates for index in sentences.tolist()]
        rows = torch.tensor(goes_on, device=device).nonzero()

        ranks = ends[rows[:, 0]].byte().argsort(dim=1, stable=True)[:, :beam_size]
        origins = (rows * beams + parents[rows, ranks]).flatten()
        state = {name: value.index_select(0, origins) for name, value in state.items()}
        history, scores = history[rows, ranks], scores[rows, ranks]
        sentences = sentences[rows[:, 0]]

    return [sorted(found, key=lambda one: -one[1])[:beam_size] for found in finished]
