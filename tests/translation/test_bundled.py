"""The models that come with kovi."""

import re
from pathlib import Path

import pytest

from kovi import KoviError, Translator
from kovi.config.experiment import load_experiment
from kovi.files import BUNDLED_MODELS, bundled, read_text
from kovi.pipeline.prepare import prepare
from kovi.pipeline.train import train
from kovi.translation.backtranslation import backtranslate
from kovi.translation.folder import ModelFolder
from kovi.translation.lookup import find_models


def test_they_are_small():
    assert sum(file.stat().st_size for file in BUNDLED_MODELS.rglob("*")) < 30e6


def test_the_commands_in_their_config_name_their_settings():
    config = bundled("configs") / "bundled.yaml"
    commands = read_text(config).split("kovi run ")[1:]
    named = [load_experiment(config, re.findall(r"--set (\S+)", text)) for text in commands]
    stored = [ModelFolder.open(path).system for path in find_models(None).values()]
    assert [system for experiment in named for system in experiment.systems()] == stored


@pytest.mark.parametrize(("to", "heading"), [("vi", "Vietnamese"), ("ko", "Korean")])
def test_the_readmes_examples_are_real_output(to, heading):
    readme = read_text(Path(__file__).parents[2] / "README.md")
    table = readme.partition(f"| kovi's {heading} |")[2].partition("\n\n")[0]
    rows = [row.strip("| ").split(" | ") for row in table.splitlines()[2:]]
    sources, shown = zip(*rows, strict=True)
    assert Translator.load(to=to).translate(sources) == list(shown)


def test_the_command_needs_no_model(kovi):
    assert kovi("translate", stdin="저는 학생입니다.\n").stdout.startswith("Tôi là ")
    assert "학생" in kovi("translate", stdin="Tôi là học sinh.\n").stdout


def test_fine_tuning_teaches_a_word_and_forgets_no_other(tmp_path):
    places = {"학교": "trường", "시장": "chợ", "공원": "công viên", "병원": "bệnh viện"}
    pairs = (f"기린이 {ko}에 갑니다.\tCon Kiki đi đến {vi}.\n" for ko, vi in places.items())
    (tmp_path / "pairs.tsv").write_text("".join(pairs), "utf-8")
    (tmp_path / "dev.tsv").write_text("기린은 키가 아주 큽니다.\tCon Kiki rất cao.\n", "utf-8")
    (tmp_path / "my.yaml").write_text(
        "corpus: {train: pairs.tsv, dev: dev.tsv, test: dev.tsv, cleaning: {lexical: false}}\n"
        "variants: morp-wsd-pos\n"
        "directions: ko-vi\n"
        "training: {init_from: bundled, steps: 40, warmup_steps: 0, validate_every: 40}\n"
    )
    prepare(experiment := load_experiment(tmp_path / "my.yaml"))
    train(experiment, experiment.systems())
    sentences = ["기린이 은행에 갑니다.", "오늘 날씨가 좋아요."]
    taught, other = Translator.load(experiment.output).translate(sentences)
    assert "Kiki" in taught and "ngân hàng" in taught
    assert "hôm nay" in other.lower()


def test_back_translation_keeps_the_real_side_and_drops_what_was_not_translated(tmp_path):
    real, output = ["저는 학생입니다.", "오늘 날씨가 좋아요."], tmp_path / "back.tsv"
    (tmp_path / "ko.txt").write_text("\n".join([*real, "", "12 + 3", "Hello."]), "utf-8")
    backtranslate(tmp_path / "ko.txt", output, None, 100)
    pairs = dict(line.split("\t") for line in read_text(output).splitlines())
    assert pairs == dict(zip(real, Translator.load(to="vi").translate(real), strict=True))
    with pytest.raises(KoviError, match="is an input"):
        backtranslate(tmp_path / "ko.txt", tmp_path / "ko.txt", None, 100)
