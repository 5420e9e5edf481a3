from itertools import product

import pytest
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.testing import assert_close

from kovi.config.system import DecodingSettings, ModelSettings, TrainingSettings
from kovi.nn.architectures import build_network
from kovi.nn.search import beam_search, next_log_probs
from kovi.nn.symbols import BOS, EOS
from kovi.training.optimizer import Optimizer

PIECES = 12
ARCHITECTURES = {
    "rotary": {},
    "sinusoidal": {"positions": "sinusoidal"},
    "rnn": {"architecture": "rnn"},
}

pytestmark = pytest.mark.parametrize("architecture", ARCHITECTURES)


def new_network(architecture, scrambled=True):
    torch.manual_seed(0)
    settings = ModelSettings(
        **ARCHITECTURES[architecture], width=32, encoder_layers=2, feed_forward=64, dropout=0
    )
    network = build_network(settings, [PIECES, 3], [PIECES, 3])
    # Fresh layers are the identity, which would hide any fault in them.
    for parameter in network.parameters() if scrambled else ():
        parameter.data += 0.2 * torch.randn_like(parameter)
    return network.eval()


def sentence(pieces):
    ids = torch.tensor([*pieces, EOS])
    return torch.stack([ids, ids % 3], dim=1)


def random_sentences(count):
    return [sentence(torch.randint(4, PIECES, (2 + i % 4,)).tolist()) for i in range(count)]


def batch(sentences):
    return pad_sequence(sentences, batch_first=True)


def test_padding_does_not_change_the_loss(architecture):
    network, sources = new_network(architecture), random_sentences(5)
    targets = sources[::-1]
    singly = sum(network(s[None], t[None], 0.1, 0.5) for s, t in zip(sources, targets, strict=True))
    assert_close(network(batch(sources), batch(targets), 0.1, 0.5), singly)


def test_stepwise_equals_full_decoding(architecture):
    network, source = new_network(architecture), batch(random_sentences(3))
    previous = torch.randint(4, PIECES, (3, 6))
    state, steps = network.encode(source), []
    for pieces in previous.split(1, dim=1):
        hidden, state = network.decode(pieces, state)
        steps.append(hidden)
    assert_close(torch.cat(steps, dim=1), network.decode(previous, network.encode(source))[0])


def test_batched_search_equals_single(architecture):
    network, sources = new_network(architecture), random_sentences(8)
    for source, together in zip(
        sources, beam_search(network, batch(sources), 9, DecodingSettings(beam_size=3)), strict=True
    ):
        (alone,) = beam_search(network, source[None], 9, DecodingSettings(beam_size=3))
        assert [pieces for pieces, _ in together] == [pieces for pieces, _ in alone]
        assert [s for _, s in together] == pytest.approx([s for _, s in alone], abs=1e-4)


@pytest.mark.parametrize("length_penalty", [0.0, 1.0])
def test_search_scores_are_the_models_own(architecture, length_penalty):
    network, (source,) = new_network(architecture), random_sentences(1)
    (beam,) = beam_search(
        network, source[None], 6, DecodingSettings(beam_size=4, length_penalty=length_penalty)
    )
    assert len(beam) == 4
    for pieces, score in beam:
        chosen = [*pieces, EOS][:6]
        state, total = network.encode(source[None]), 0.0
        for previous, piece in zip([BOS, *chosen], chosen, strict=False):
            log_probs, state = next_log_probs(
                network, torch.tensor([previous]), state, previous == BOS
            )
            total += log_probs[0, piece].item()
        assert score == pytest.approx(total / len(chosen) ** length_penalty, abs=1e-4)


@pytest.mark.filterwarnings("ignore:TF32")
def test_runs_under_bfloat16_autocast(architecture):
    network, sentences = new_network(architecture), batch(random_sentences(6))
    # oneDNN's bfloat16 LSTM needs instructions that many CPUs lack.
    with torch.autocast("cpu", torch.bfloat16), torch.backends.mkldnn.flags(enabled=False):
        loss = network(sentences, sentences, 0.1, 0.5)
    loss.backward()
    assert loss.item() == pytest.approx(network(sentences, sentences, 0.1, 0.5).item(), rel=0.03)
    assert all(parameter.grad.isfinite().all() for parameter in network.parameters())


def test_learns_to_reverse_unseen_sentences(architecture):
    network = new_network(architecture, scrambled=False).train()
    words = list(product(range(4, PIECES), repeat=3))
    held_out, seen = words[::17], [word for index, word in enumerate(words) if index % 17]
    settings = TrainingSettings(learning_rate=0.02, warmup_steps=5)
    optimizer = Optimizer(network, settings, torch.float32)
    for step in range(150):
        chosen = [seen[index] for index in torch.randint(len(seen), (32,))]
        source, target = (batch([sentence(word[::way]) for word in chosen]) for way in (1, -1))
        (network(source, target, 0.0, 0.2) / 128).backward()
        optimizer.update(step, step / 150)
    found = beam_search(
        network.eval(),
        batch([sentence(word) for word in held_out]),
        8,
        DecodingSettings(beam_size=2),
    )
    right = [beam[0][0] == list(word[::-1]) for beam, word in zip(found, held_out, strict=True)]
    assert sum(right) / len(right) > 0.9
