import json
import subprocess
import sys
import unicodedata

import pytest
from typer.testing import CliRunner

from kovi.cli.main import app
from kovi.errors import KoviError

KO = "나는 어제 학교에 갔다.\n배가 아파서 병원에 갑니다.\n"
VI = "Sinh viên rất khỏe và yêu hòa bình.\nĐây là quyển sách của tôi.\n"


@pytest.fixture
def score(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def score(*contents, options=("--json",)):
        names = [f"{number}.txt" for number in range(len(contents))]
        for name, content in zip(names, contents, strict=True):
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        result = CliRunner().invoke(app, ["score", *names, *options], catch_exceptions=False)
        return json.loads(result.stdout) if "--json" in options else result.output

    return score


@pytest.mark.parametrize(
    ("hypothesis", "reference"),
    [
        (unicodedata.normalize("NFD", VI), VI),
        (KO, unicodedata.normalize("NFD", KO)),
        (VI.replace("hòa", "hoà").replace("Đ", "Ð"), VI),
        (KO.replace("학교", "학\u200b교"), KO),
        (KO.replace("\n", "\r\n").encode("cp949"), KO),
        (VI.encode("utf-16"), VI.encode("utf-8-sig")),
        (VI + "\n\n", VI.rstrip()),
    ],
)
def test_the_same_text_saved_otherwise_is_perfect(score, hypothesis, reference):
    found = score(hypothesis, reference)
    assert [found[key] for key in ("bleu", "chrf", "ter", "dlratio")] == pytest.approx(
        [100, 100, 0, 0]
    )


def test_the_language_chooses_the_tokeniser(score):
    assert "tok:ko-mecab" in score(KO, KO)["bleu_signature"]
    assert "tok:13a" in score(VI, VI)["bleu_signature"]
    assert "does not look Vietnamese" in score(KO, KO, options=["--lang", "vi"])


def test_an_empty_last_translation_counts_against_the_system(score):
    assert score("một hai\n\n", "một hai\nba bốn\n")["ter"] == 50


def test_several_outputs_are_tested_against_the_first(score):
    worse = VI.replace("sách", "vở")
    first, same, better = score(worse, worse, VI, VI)
    assert (first["system"], first["bleu_p"], same["bleu_p"]) == ("0.txt", None, 1)
    assert better["bleu_delta"] == pytest.approx(100 - first["bleu"])
    assert f"+{better['bleu_delta']:.2f}" in score(worse, VI, VI, options=[])


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (("a\n" * 10, "a\n" * 1000), "0.txt has 10 lines, but 1.txt has 1,000"),
        ((VI, VI + VI, VI), "1.txt has 4 lines, but 2.txt has 2"),
        (("", VI), "0.txt has 0 lines"),
        ((VI, "\n\n"), "1.txt is empty"),
        (("1 2\n", "1 2\n"), "give --lang"),
        (("a\n" + "a " * 6000, "a\na\n"), "0.txt, line 2: over 10,000 characters"),
    ],
)
def test_bad_input_is_named(score, contents, message):
    with pytest.raises(KoviError, match=message):
        score(*contents)


def test_output_can_be_piped_in(tmp_path):
    (tmp_path / "ref").write_text(VI, encoding="utf-8")
    command = [sys.executable, "-m", "kovi", "score", "-", tmp_path / "ref", "--json"]
    done = subprocess.run(command, input=VI.encode(), capture_output=True, check=True)
    assert json.loads(done.stdout)["ter"] == 0
