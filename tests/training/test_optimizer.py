import pytest
import torch

from kovi.training.optimizer import orthogonalize, rate_factor


@pytest.mark.parametrize("shape", [(3, 16, 64), (2, 32, 48)])
def test_orthogonalize_keeps_directions_and_evens_their_sizes(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    sizes = torch.logspace(-3, -4.2, shape[1])
    evened = left.mT @ orthogonalize(left * sizes @ right) @ right.mT
    diagonal = evened.diagonal(dim1=1, dim2=2)
    torch.testing.assert_close(evened, diagonal.diag_embed(), atol=1e-3, rtol=0)
    assert diagonal.min() > 0.6
    assert diagonal.max() < 1.4


def test_orthogonalize_stays_bounded_in_bfloat16_on_a_gradient_of_low_rank():
    torch.manual_seed(0)
    gradients = torch.randn(4, 128, 3) @ torch.randn(4, 3, 384) + 0.01 * torch.randn(4, 128, 384)
    sizes = torch.linalg.svdvals(orthogonalize(gradients.bfloat16()).float())
    assert sizes[:, :3].min() > 0.6
    assert sizes.max() < 1.4


def test_a_zero_gradient_stays_zero():
    assert not orthogonalize(torch.zeros(1, 4, 8)).any()


def test_the_rate_warms_up_holds_and_falls_to_zero():
    factors = [rate_factor(step, step / 100, warmup_steps=9) for step in range(101)]
    assert (factors[0], factors[9], factors[20], factors[100]) == (0.1, 1, 1, 0)
    assert factors[20:] == sorted(factors[20:], reverse=True)
