import pytest
import torch
from torch.testing import assert_close

from kovi.nn.cpu import fast_float32

CPU = torch.device("cpu")


@pytest.mark.parametrize("shape", [(1, 40, 40, 40), (1, 2500, 256, 768), (64, 30, 64, 30)])
def test_fast_products_are_as_exact_as_float32(shape):
    torch.manual_seed(0)
    batch, rows, inner, columns = shape
    left, right = torch.randn(batch, rows, inner), torch.randn(batch, inner, columns)
    with fast_float32(CPU):
        product = left.squeeze(0) @ right.squeeze(0)
    # In bfloat16 the error is a hundred times this.
    assert_close(product.double(), (left.double() @ right.double()).squeeze(0), atol=5e-4, rtol=0)


def test_the_callers_settings_come_back_after_an_error():
    def settings():
        return torch.backends.mkldnn.matmul.fp32_precision, torch.backends.cuda.flash_sdp_enabled()

    before = settings()
    with pytest.raises(ZeroDivisionError), fast_float32(CPU):
        raise ZeroDivisionError
    assert settings() == before
