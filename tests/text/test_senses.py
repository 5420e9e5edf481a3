import subprocess
import sys

import numpy as np
import pytest

from kovi.errors import KoviError
from kovi.files import BUNDLED_SENSES
from kovi.text import senses
from kovi.text.korean import morphemes
from kovi.text.senses import SenseTagger
from kovi.text.tokens import Token

SENTENCES = {
    "배를 먹고 배를 탔더니 배가 아팠다": "배_03 먹_02 배_02 타_02 배_01",
    "눈이 와서 눈이 아프다": "눈_04 오_01 눈_01",
    "친구에게 사과하고 사과를 먹었다.": "친구_02 사과_08 사과_05 먹_02",
    "아이들은 울지 않았다.": "아이_01 들_09 울_01",
    "길을 물었다.": "길_01 묻_03",
    "배": "배_02",
    "Hello, 123!": "",
    "": "",
}


@pytest.fixture(scope="module")
def tagger():
    return SenseTagger.load()


@pytest.mark.parametrize(("sentence", "expected"), SENTENCES.items())
def test_the_bundled_model(tagger, sentence, expected):
    [tokens] = tagger.tag(morphemes([sentence]))
    assert " ".join(f"{t.form}_{t.sense}" for t in tokens if t.sense) == expected


def test_only_sense_and_confidence_change(tagger):
    sentences = morphemes(list(SENTENCES))
    tagged = tagger.tag(sentences)
    assert [[t._replace(sense="", confidence=1.0) for t in s] for s in tagged] == sentences


def test_batched_equals_single(tagger, monkeypatch):
    sentences = morphemes(list(SENTENCES))
    single = [token for sentence in sentences for token in tagger.tag([sentence])[0]]
    monkeypatch.setattr(senses, "CHUNK", 3)
    batched = [token for sentence in tagger.tag(sentences) for token in sentence]
    assert [t.sense for t in batched] == [t.sense for t in single]
    assert [t.confidence for t in batched] == pytest.approx([t.confidence for t in single], 1e-4)


def test_context_raises_confidence(tagger):
    bare, telling = tagger.tag(morphemes(["배", "배가 항구에 닿았다."]))
    assert bare[0].confidence < 0.7 < 0.95 < telling[0].confidence <= 1


def test_nothing_to_tag(tagger):
    strange = [Token("뷁", "NO-SUCH-TAG", True)]
    assert tagger.tag([]) == []
    assert tagger.tag([strange]) == [strange]


def test_the_bundled_model_is_small_and_needs_no_torch():
    assert BUNDLED_SENSES.stat().st_size <= 15e6
    script = "import sys, kovi.text.senses as s; s.SenseTagger.load(); exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("length", [0, 3, 100_000])
def test_a_cut_file_is_refused(tmp_path, length):
    (tmp_path / "cut.npz").write_bytes(BUNDLED_SENSES.read_bytes()[:length])
    with pytest.raises(KoviError, match="damaged"):
        SenseTagger.load(tmp_path / "cut.npz")


@pytest.mark.parametrize(
    ("stored", "message"), [(senses.FORMAT + 1, "newer kovi"), (np.array(1, object), "damaged")]
)
def test_newer_formats_and_pickles_are_refused(tmp_path, stored, message):
    np.savez(tmp_path / "model.npz", format=stored)
    with pytest.raises(KoviError, match=message):
        SenseTagger.load(tmp_path / "model.npz")
