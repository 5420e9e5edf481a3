import sys

import numpy as np
import pyarrow as pa
import pytest

from kovi.errors import KoviError
from kovi.phrases.encoder import Encoder
from kovi.phrases.pruning import similarities


@pytest.fixture(scope="module")
def encoder(encoder_name):
    return Encoder(encoder_name)


def test_vectors_have_unit_length_and_keep_their_order(encoder):
    vectors = encoder.encode(["학교", "물", "학교"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert np.array_equal(vectors[0], vectors[2])
    assert not np.allclose(vectors[0], vectors[1])
    assert encoder.encode([]).shape == (0, vectors.shape[1])


def test_a_translation_is_closer_than_another_phrase(encoder):
    table = pa.table({"ko_text": ["경제 활동"] * 2, "vi_text": ["hoạt động kinh tế", "con mèo"]})
    right, wrong = similarities(table, encoder)
    assert right > 0.5 > wrong


def test_a_missing_extra_names_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(KoviError, match=r"pip install 'kovi\[semantic\]'"):
        Encoder()


def test_a_folder_without_a_model_is_one_line(tmp_path):
    pytest.importorskip("sentence_transformers")
    with pytest.raises(KoviError, match=r"^cannot load the encoder [^\n]+$"):
        Encoder(str(tmp_path))
