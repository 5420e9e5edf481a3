import json
import os
import subprocess
import sys

import pytest

from kovi.config.experiment import load_experiment


def test_run_prints_a_table_for_each_direction(kovi, copy_config):
    config = copy_config()
    done = kovi("run", config, "--set", "training.steps=5", "--set", "model.architecture=rnn")
    assert done.returncode == 0, done.stderr
    assert "Training 2 of 2 models" in done.stderr
    assert done.stdout.count("BLEU") >= 2
    assert "vocabulary" in done.stdout


def test_init_gives_a_runnable_config_and_overwrites_nothing(kovi, tmp_path):
    assert kovi("init", tmp_path / "새 폴더").returncode == 0
    experiment = load_experiment(tmp_path / "새 폴더" / "config.yaml")
    assert (experiment.corpus.train[0].path / "greetings.tsv").is_file()
    assert experiment.output.is_relative_to(tmp_path / "새 폴더")
    assert "already exists" in kovi("init", tmp_path / "새 폴더").stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("corpus: {train: missing.tsv}", "missing.tsv"),
        ("corpus: {train: {ko: two.ko, vi: one.vi}}", "one.vi"),
        ("corpus: {train: few.tsv}\ntraning: {}", "'training'"),
        ("corpus: {train: few.tsv}", "split"),
        ("corpus: {train: few.tsv}\ntraining: {init_from: bundled}", "set variants to"),
    ],
)
def test_bad_input_gets_one_line(kovi, tmp_path, config, cause):
    files = {"two.ko": "가요.\n와요.\n", "one.vi": "Đi.\n", "few.tsv": "감사합니다.\tCảm ơn.\n"}
    for name, text in {**files, "config.yaml": config}.items():
        (tmp_path / name).write_text(text, "utf-8")
    done = kovi("run", tmp_path / "config.yaml")
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert cause in line


def test_analyze_answers_each_line_in_its_own_language(kovi):
    done = kovi("analyze", "--variant", "morp", stdin="잠이 깼다.\n\nSinh viên đi học.\n")
    assert done.stdout == "잠 이 깨 었 다 .\n\nSinh_viên đi học .\n"


@pytest.mark.parametrize("command", [["analyze"], ["translate"], ["clean", "-o", "out.tsv"]])
def test_empty_input_gets_one_line(kovi, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    done = kovi(*command)
    assert (done.returncode, done.stderr) == (1, "kovi: standard input is empty\n")
    assert not list(tmp_path.iterdir())


def test_analyze_json(kovi):
    line = json.loads(kovi("analyze", "--json", stdin="눈이  내린다").stdout)
    first = line["tokens"][0]
    assert line["text"] == "눈이 내린다"
    assert (first["form"], first["sense"], first["pos"], first["span"]) == (
        "눈",
        "04",
        "NNG",
        [0, 1],
    )
    assert 0.5 < first["confidence"] <= 1


def test_help_imports_nothing_heavy():
    code = "import sys, kovi.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "torch", "chardet"} & set(loaded)


@pytest.mark.parametrize("command", ["analyze", "sources"])
def test_a_closed_pipe_gets_one_line(command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "wb") as closed:
        done = subprocess.run(
            [sys.executable, "-m", "kovi", command],
            input=b"Xin",
            stdout=closed,
            stderr=subprocess.PIPE,
        )
    assert done.returncode == 1
    assert done.stderr == b"kovi: the output was closed before kovi had finished\n"


@pytest.mark.parametrize(
    ("command", "cause"),
    [("translat", "'translat'"), ("translate --to en", "--to"), ("phrases lookup", "Missing")],
)
def test_a_mistyped_command_gets_one_line(kovi, command, cause):
    result = kovi(*command.split())
    [line] = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (2, "")
    assert line.startswith("kovi: ")
    assert cause in line


def test_a_bare_command_shows_its_help(kovi):
    assert kovi().stderr == kovi("--help").stdout
