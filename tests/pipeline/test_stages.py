import subprocess
import sys

import pandas as pd
import pytest

from kovi.config.experiment import load_experiment
from kovi.config.names import Direction
from kovi.errors import KoviError
from kovi.pipeline.layout import Layout, pair_weights
from kovi.pipeline.prepare import prepare
from kovi.pipeline.starting_point import starting_point
from kovi.pipeline.train import train
from kovi.text.parallel import map_chunks

QUICK = ["directions=ko-vi", "training.steps=2"]


def run(config, *settings):
    experiment = load_experiment(config, [*QUICK, *settings])
    prepare(experiment)
    train(experiment, experiment.systems())


def stamps(config):
    files = (config.parent / "run").rglob("[!.]*.*")
    return {file: file.stat().st_mtime_ns for file in files if file.is_file()}


def test_finished_stages_are_reused_when_systems_are_added(copy_config, capsys):
    run(config := copy_config())
    before = stamps(config)
    run(config, "variants=[baseline, morp-wsd-pos]", "decoding.beam_size=2")
    assert before.items() < stamps(config).items()
    assert "Training 1 of 2 models" in capsys.readouterr().err


def test_another_test_set_and_a_grid_over_decoding_train_nothing(copy_config, capsys):
    run(config := copy_config())
    (config.parent / "extra.tsv").write_text(
        "펭귄이 얼음 위에 있다.\tChim cánh cụt ở trên băng.\n", "utf-8"
    )
    run(config, "corpus.other_tests={extra: extra.tsv}", "grid={decoding.beam_size: [1, 3]}")
    assert "Training 0 of 1 models" in capsys.readouterr().err


def test_a_changed_setting_or_corpus_neither_reuses_nor_deletes_a_model(copy_config):
    run(config := copy_config())
    with pytest.raises(KoviError, match="other data or settings"):
        run(config, "model.dropout=0.2")
    with (config.parent / "pairs.tsv").open("a", encoding="utf-8") as pairs:
        pairs.write("저는 매일 아침 공원에서 달립니다.\tSáng nào tôi cũng chạy ở công viên.\n")
    with pytest.raises(KoviError, match="other data or settings"):
        run(config)
    assert (config.parent / "run/models/morp-wsd-pos.ko-vi/weights.safetensors").exists()


@pytest.mark.parametrize(
    "setting", ["corpus.seed=2", "variants=baseline", "subwords.algorithm=bpe"]
)
def test_training_refuses_a_corpus_prepared_otherwise(copy_config, setting):
    experiment = load_experiment(copy_config(), [setting])
    with pytest.raises(KoviError, match="kovi prepare"):
        train(experiment, experiment.systems())


def test_a_source_with_a_direction_trains_only_that_one(copy_config):
    config = copy_config()
    (config.parent / "back.tsv").write_text("펭귄이 걷는다.\tChim cánh cụt đi bộ.\n", "utf-8")
    sources = "corpus.train=[pairs.tsv, {path: back.tsv, direction: vi-ko, weight: 2}]"
    prepare(experiment := load_experiment(config, [sources]))
    last = [pair_weights(Layout(experiment).corpus, direction)[-2:] for direction in Direction]
    assert [weights.tolist() for weights in last] == [[1, 0], [1, 2]]
    (config.parent / "back.tsv").unlink()
    run(config, sources)


def test_embeddings_start_from_an_encoder(copy_config, encoder_name):
    settings = [*QUICK, f"model.embeddings_from={encoder_name}", "model.width=64"]
    experiment = load_experiment(copy_config(), settings)
    with pytest.raises(KoviError, match="kovi prepare"):
        train(experiment, experiment.systems())
    prepare(experiment)
    _, (source, target), network = starting_point(Layout(experiment), experiment.systems()[0])
    eat = network.source_embeddings[0].weight[source.subwords.pieces.index("▁먹")]
    nearest = (network.target_embedding.weight @ eat).topk(3).indices
    assert "▁ăn" in [target.subwords.pieces[piece] for piece in nearest]


def test_held_out_sentences_are_not_trained_on(tiny_config):
    corpus = tiny_config.parent / "run/prepared/corpus"
    train, dev, test = (pd.read_parquet(corpus / f"{s}.parquet") for s in ("train", "dev", "test"))
    assert (len(dev), len(test)) == (10, 20)
    assert not set(train.ko) & {*dev.ko, *test.ko}


def test_training_needs_neither_analysers_nor_the_sources(copy_config):
    config = copy_config()
    (config.parent / "pairs.tsv").unlink()
    code = """
import sys
sys.modules.update(dict.fromkeys(["kiwipiepy", "pyvi", "pycrfsuite", "ctranslate2", "numba"]))
from kovi.cli.main import main
main()
"""
    settings = [f"--set={setting}" for setting in QUICK]
    subprocess.run([sys.executable, "-c", code, "train", config, *settings], check=True)
    assert (config.parent / "run/models/morp-wsd-pos.ko-vi/model.json").exists()


def test_chunks_come_back_in_order_from_the_workers():
    assert list(map_chunks(sum, range(200), size=2)) == [4 * index + 1 for index in range(100)]
