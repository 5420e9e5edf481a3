"""Each fused or hand-differentiated operation against the plain one."""

import pytest
import torch
from torch.testing import assert_close

from kovi.nn.dropout import Dropout
from kovi.nn.loss import projected_cross_entropy
from kovi.nn.recurrent_product import RecurrentProduct


def random(*shape):
    return torch.randn(*shape, dtype=torch.float64, requires_grad=True)


def assert_same_value_and_gradients(ours, plain, inputs):
    assert_close(ours, plain)
    assert_close(torch.autograd.grad(ours / 3, inputs), torch.autograd.grad(plain / 3, inputs))


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_projected_cross_entropy(smoothing):
    torch.manual_seed(0)
    hidden, weight, labels = random(600, 8), random(5000, 8), torch.randint(5000, (600,))
    plain = torch.nn.functional.cross_entropy(
        hidden @ weight.T, labels, label_smoothing=smoothing, reduction="sum"
    )
    ours = projected_cross_entropy(hidden, weight, labels, smoothing)
    assert_same_value_and_gradients(ours, plain, (hidden, weight))


@pytest.mark.parametrize(("x_shape", "matrix_shape"), [((3, 4), (4, 4)), ((3, 1, 4), (3, 4, 4))])
def test_recurrent_product(x_shape, matrix_shape):
    torch.manual_seed(0)
    start, matrix = random(*x_shape), random(*matrix_shape)

    def unroll(product):
        x = start
        for _ in range(5):
            x = product(x).tanh()
        return x.sum()

    ours, plain = unroll(RecurrentProduct(matrix)), unroll(lambda x: x @ matrix)
    assert_same_value_and_gradients(ours, plain, (start, matrix))


@pytest.mark.parametrize("size", [50_000, 3_000_000])
def test_dropout_drops_its_share_afresh_and_keeps_the_mean(size):
    torch.manual_seed(0)
    dropout, ones = Dropout(0.2), torch.ones(size)
    first, second = dropout(ones), dropout(ones)
    assert first.unique().tolist() == [0, 1.25]
    assert first.mean() == pytest.approx(1, abs=0.01)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.04, abs=0.005)
    assert dropout.eval()(ones) is ones
