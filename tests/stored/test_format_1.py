"""What the first release wrote still opens. The files beside this test are never rewritten."""

import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file
from torch.testing import assert_close

from kovi import Translator
from kovi.config.experiment import load_experiment
from kovi.phrases.lookup import PhraseBook
from kovi.pipeline.train import train
from kovi.translation.engines import TorchEngine
from kovi.translation.model import Model

STORED = Path(__file__).with_name("format-1")
MODEL = Path("run", "models", "morp-wsd-pos.vi-ko")
LEARNT = {"Rất vui được gặp anh.": "만나서 반갑습니다.", "Mai gặp nhé!": "내일 봐!"}


def test_the_model_translates_with_either_engine():
    exported = Translator.load(STORED / MODEL)
    folder = exported.model.folder
    for translator in exported, Translator(Model(folder, TorchEngine(folder.network()))):
        assert translator.translate(LEARNT) == list(LEARNT.values())


@pytest.mark.parametrize("has_model", [True, False])
def test_the_run_goes_on_from_its_corpus_and_checkpoint(tmp_path, capsys, has_model):
    copy = shutil.copytree(STORED, tmp_path / "copy")
    if not has_model:
        shutil.rmtree(copy / MODEL)
    experiment = load_experiment(copy / "config.yaml")
    train(experiment, experiment.systems())
    assert ("Training 0 of 1" if has_model else "from step 150") in capsys.readouterr().err
    assert_close(*(load_file(root / MODEL / "weights.safetensors") for root in (copy, STORED)))


def test_the_phrase_table_answers():
    [found, *_] = PhraseBook(STORED / "phrases.parquet").translations("내일", "ko")
    assert "mai" in found.text.lower()
