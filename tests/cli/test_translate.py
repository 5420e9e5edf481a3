import json
import subprocess
import sys
from pathlib import Path

import docx
import pytest

from kovi import KoviError
from kovi.cli.translate import translate


@pytest.fixture
def run(tiny_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "ko.txt").write_text("- 5만 원입니다.\n\nXin chào các bạn.\n", "utf-8")

    def run(*files, **options):
        options = {"model": tiny_run.output} | options
        paths = {
            name: tmp_path / options[name] for name in ("output", "glossary") if name in options
        }
        translate([tmp_path / file for file in files], **options | paths)

    return run


def test_standard_input_is_answered_line_by_line(tiny_run):
    command = [sys.executable, "-m", "kovi", "translate", "--model", tiny_run.output, "--json"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        first = ask("Giá là 50 nghìn.")
        assert first["translation"].count("5만") == 1
        assert first["score"] < 0
        assert ask("")["translation"] == ""
        process.stdout.close()
        print("Xin chào.", file=process.stdin, flush=True)
        assert process.stderr.read() == "kovi: the output was closed before kovi had finished\n"
    assert process.returncode == 1


def test_a_folder_is_mirrored_and_each_file_picks_its_direction(run, tmp_path, capfd):
    (tmp_path / "in" / "sub").mkdir()
    (tmp_path / "in" / "sub" / "vi.md").write_text("# Giá 2 triệu đồng\n", "utf-8")
    (tmp_path / "in" / "empty.txt").touch()
    with pytest.raises(KoviError, match="could not be translated: 1"):
        run("in", output="out")
    first, *rest = (tmp_path / "out" / "ko.txt").read_text("utf-8").split("\n")
    assert (first[:2], first.count("50.000"), rest) == ("- ", 1, ["", "Xin chào các bạn.", ""])
    assert "200만" in (tmp_path / "out" / "sub" / "vi.md").read_text("utf-8")
    assert "Sentences translated: 2;" in capfd.readouterr().err


def test_bilingual_output_with_a_glossary(run, tmp_path, capfd):
    (tmp_path / "terms.tsv").write_text("원\twon Hàn\n", "utf-8")
    (tmp_path / "a.txt").write_text("=원이 올랐다.\n", "utf-8")
    run("a.txt", bilingual=True, glossary="terms.tsv", output="a.tsv")
    source, translation = (tmp_path / "a.tsv").read_text("utf-8").split("\t")
    assert (source, translation[:2]) == ("'=원이 올랐다.", "'=")
    assert translation.count("on Hàn") == 1
    assert "Glossary terms: 1," in capfd.readouterr().err


def test_a_docx_goes_beside_its_input_and_replaces_nothing(run, tmp_path):
    document = docx.Document()
    document.add_paragraph("5만 원입니다.")
    document.save(tmp_path / "a.docx")
    run("a.docx")
    assert "50.000" in docx.Document(tmp_path / "a.vi.docx").paragraphs[0].text
    with pytest.raises(KoviError, match="already exists"):
        run("a.docx")


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("in/ko.txt", {"model": Path("in")}, "holds no trained model"),
        ("in/ko.txt", {"output": "in/../in/ko.txt"}, "never replaces"),
        ("in", {"output": "in"}, "never replaces"),
        ("in", {}, "with -o"),
        ("in/ko.txt", {"output": "out.txt", "glossary": "in/ko.txt"}, "ko.txt"),
    ],
)
def test_bad_requests_change_nothing(run, tmp_path, file, options, message):
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    with pytest.raises(KoviError, match=message):
        run(file, **options)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before
