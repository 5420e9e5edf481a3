import unicodedata
from itertools import product

import numpy as np
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from kovi.cli.main import app
from kovi.errors import KoviError

SUBJECTS = {"학생이": "Học sinh", "친구가": "Bạn", "의사가": "Bác sĩ", "어머니가": "Mẹ"}
PLACES = {"": "", "학교에서 ": " ở trường", "서울에서 ": " ở Seoul", "오늘 ": " hôm nay"}
DEEDS = {
    "밥을 먹는다": "ăn cơm",
    "빵을 먹는다": "ăn bánh mì",
    "빵을 만든다": "làm bánh mì",
    "밥을 만든다": "làm cơm",
    "책을 읽는다": "đọc sách",
    "책을 찾는다": "tìm sách",
    "빵도 먹어요": "cũng ăn bánh mì",
    "밥도 먹어요": "cũng ăn cơm",
    "책도 읽어요": "cũng đọc sách",
    "버스를 탄다": "đi xe buýt",
    "버스를 기다린다": "đợi xe buýt",
    "항구에서 배를 탄다": "đi tàu tại cảng",
    "배가 아프다고 말한다": "nói đau bụng",
    "머리가 아프다고 말한다": "nói đau đầu",
    "항구에서 기다린다": "đợi tại cảng",
}
PAIRS = [
    f"{subject} {place}{deed}.\t{SUBJECTS[subject]} {DEEDS[deed]}{PLACES[place]}."
    for subject, place, deed in product(SUBJECTS, PLACES, DEEDS)
] + ["배\ttàu", "먹다\tăn", "[빵] ||| 밥\t[bánh mì] ||| cơm"]


def run(*arguments):
    result = CliRunner().invoke(app, ["phrases", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [line.split("\t") for line in result.stdout.splitlines()]


def save(path, lines):
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return save(tmp_path_factory.mktemp("phrases") / "pairs.tsv", PAIRS)


@pytest.fixture(scope="module")
def table(corpus):
    run("build", corpus, "-o", corpus.with_name("table"))
    return corpus.with_name("table")


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("학생", "học sinh"),
        ("먹다", "ăn"),
        ("먹었습니다", "ăn"),
        ("서울", "Seoul"),
        ("배_01", "bụng"),
        ("배_02", "tàu"),
        ("ăn", "먹다"),
        (" BÁC  SĨ! ", "의사"),
        (unicodedata.normalize("NFD", "bác sĩ"), "의사"),
    ],
)
def test_lookup_answers_ordinary_text_with_ordinary_text(table, text, best):
    found = run("lookup", table, text, "--top", 3)
    assert best in [row[0] for row in found if row[1] == found[0][1]]
    scores = [float(row[1]) for row in found]
    assert scores == sorted(scores, reverse=True)
    assert len(found) <= 3
    assert 0 < sum(scores) < 1.01


def test_a_homograph_shows_each_sense(table):
    senses = {text: korean for text, _, korean in run("lookup", table, "배")}
    assert (senses["bụng"], senses["tàu"]) == ("배_01", "배_02")


def test_a_sentence_is_looked_up_in_parts(table):
    found = run("lookup", table, "Seoul và bác sĩ", "--top", 1)
    assert [row[0] for row in found] == ["서울", "의사"]


def test_terms_are_nouns_with_one_translation(table):
    terms = dict(run("terms", table))
    assert terms["서울"] == "Seoul"
    assert not {"배", "먹다", "학생이"} & set(terms)


def test_moses_export_is_the_table_in_either_direction(corpus, tmp_path):
    run("build", corpus, "-o", tmp_path / "t", "--no-prune", "--variant", "morp-wsd-pos")
    forward, backward = (
        [line.split(" ||| ") for (line,) in run("export", tmp_path / "t", "--direction", way)]
        for way in ("ko-vi", "vi-ko")
    )
    assert len(forward) == len(pq.read_table(tmp_path / "t"))
    assert any(source.startswith("&#91;|") for source, *_ in forward)
    mirror = {(ko, vi): rest for vi, ko, *rest in backward}
    for ko, vi, scores, links, counts in forward:
        assert all(token.count("|") == 1 for token in f"{ko} {vi}".split())
        scores, (of_vi, of_ko, joint) = scores.split(), map(int, counts.split())
        assert float(scores[0]) == pytest.approx(joint / of_vi, rel=1e-4)
        assert float(scores[2]) == pytest.approx(joint / of_ko, rel=1e-4)
        other_scores, other_links, _ = mirror[ko, vi]
        assert other_scores.split() == scores[2:] + scores[:2]
        assert {link[::-1] for link in links.split()} == set(other_links.split())


def test_alignment_has_a_line_for_each_pair(tmp_path):
    lines = run("align", save(tmp_path / "c.tsv", [PAIRS[0], "밥 " * 101 + "\tcơm", *PAIRS]))
    assert len(lines) == len(PAIRS) + 2
    assert lines[1] == ["", "", ""]
    ko, vi, links = map(str.split, lines[0])
    linked = {(ko[int(link[0])][0], vi[int(link[2])]) for link in links}
    assert {("학", "học_sinh"), ("밥", "cơm"), ("먹", "ăn"), (".", ".")} <= linked


def test_semantic_pruning_drops_distant_pairs_and_reports_the_cost(corpus, tmp_path, monkeypatch):
    class LikesRice:
        def __init__(self, name): ...

        def similarity(self, ko, vi):
            return np.array([float(text == "cơm") for text in vi])

    monkeypatch.setattr("kovi.phrases.encoder.Encoder", LikesRice)
    notices = []
    monkeypatch.setattr("kovi.console.notice", notices.append)
    held_out = save(tmp_path / "test.tsv", ["밥을 먹는다.\tĂn cơm đâu nào."])
    run("build", corpus, "-o", tmp_path / "t", "--semantic", "--held-out", held_out)
    assert set(pq.read_table(tmp_path / "t")["vi_text"].to_pylist()) == {"cơm"}
    assert "can produce 50.0%" in notices[-1]
    assert "keeps 50.0%" in notices[-1]


def test_one_pair_is_a_corpus(tmp_path):
    run("build", save(tmp_path / "c.tsv", ["물\tnước"]), "-o", tmp_path / "t")
    assert run("lookup", tmp_path / "t", "물")[0][0] == "nước"


def test_bad_input_names_its_cause_and_loses_nothing(corpus, table, tmp_path):
    baseline = tmp_path / "baseline"
    run("build", corpus, "-o", baseline, "--variant", "baseline")
    overlong = save(tmp_path / "long.tsv", ["밥 " * 200 + "\t" + "cơm " * 200])
    truncated = tmp_path / "truncated"
    truncated.write_bytes(table.read_bytes()[:500])
    for arguments, cause in [
        (["build", corpus, "-o", corpus], "is an input"),
        (["build", corpus, "-o", tmp_path], "is a folder"),
        (["build", overlong, "-o", table], "1 to 100 tokens"),
        (["lookup", corpus, "밥"], "not a phrase table"),
        (["lookup", truncated, "밥"], "damaged"),
        (["lookup", table, "코끼리"], "no translation"),
        (["lookup", table, "?!"], "neither Korean nor Vietnamese"),
        (["lookup", table, "밥" * 1001], "at most 1,000 characters"),
        (["terms", baseline], "cannot tell nouns"),
    ]:
        with pytest.raises(KoviError, match=cause):
            run(*arguments)
    assert corpus.read_text("utf-8").splitlines() == PAIRS
    assert run("lookup", table, "밥")
