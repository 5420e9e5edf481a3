import json
import zipfile

import pytest

from kovi.bitext.readers import dictionary
from kovi.errors import KoviError

WATER = ("마시는 액체.", "Chất lỏng để uống.")
RICE = ("익힌 쌀.", "Gạo đã nấu chín.")


def feats(**values):
    return {"feat": [{"att": name, "val": value} for name, value in values.items()]}


@pytest.fixture
def krdict(tmp_path):
    entries = [("물", "nước, nước uống", WATER), ("생수", "nước", WATER), ("밥", "cơm", RICE)]
    with zipfile.ZipFile(tmp_path / "krdict.zip", "w") as archive:
        for number, (word, lemma, (ko, vi)) in enumerate(entries):
            equivalent = feats(language="베트남어", lemma=lemma, definition=vi)
            sense = feats(definition=ko) | {"Equivalent": equivalent}
            entry = {"val": number, "Lemma": feats(writtenForm=word), "Sense": sense}
            resource = {"LexicalResource": {"Lexicon": {"LexicalEntry": entry}}}
            archive.writestr(f"{number}.json", json.dumps(resource))
    return tmp_path / "krdict.zip"


def test_definitions_and_headwords(read, krdict):
    headwords = [("물", "nước"), ("물", "nước uống"), ("생수", "nước"), ("밥", "cơm")]
    assert read(krdict, part="definitions") == [WATER, RICE]
    assert read(krdict, part="headwords") == headwords
    assert read(krdict) == [WATER, RICE, *headwords]


def test_entries_as_json_lines(read, write):
    entry = {"id": 1, "word": "물", "senses": [{"vietnamese": "nước, nước uống"}]}
    listed = write("entries.jsonl", json.dumps(entry))
    assert read(listed, part="headwords") == [("물", "nước"), ("물", "nước uống")]


def test_benchmark_split(read, write, krdict, monkeypatch, capsys):
    hashes = [dictionary.definition_hash(text) for text in ("익힌쌀", "없어진 뜻풀이.")]
    listed = write("split.tsv", "".join(f"{key}\ttest\n" for key in hashes))
    monkeypatch.setattr(dictionary, "SPLIT_HASHES", listed)
    assert read(krdict, part="train") == [WATER]
    assert read(krdict, part="test") == [RICE]
    assert "lacks 1 of the 2 test lines" in capsys.readouterr().err


def test_the_bundled_split_has_distinct_lines():
    held_out = dict(line.split("\t") for line in dictionary.SPLIT_HASHES.read_text().splitlines())
    assert list(held_out.values()) == ["dev"] * 1000 + ["test"] * 1000


def test_only_krdict_has_parts(read, write):
    with pytest.raises(KoviError, match="no `part`"):
        read(write("a.tsv", "물\tnước\n"), part="test")


@pytest.mark.parametrize(
    ("text", "equivalents"),
    [
        ("nhà, căn nhà; tổ ấm", ["nhà", "căn nhà", "tổ ấm"]),
        ("(ăn, uống) hết, xong", ["(ăn, uống) hết", "xong"]),
        ("Tteok; bánh gạo", ["bánh gạo"]),
        ("(tay to), hào phóng", ["hào phóng"]),
        ("khoảng 3,3 mét vuông", ["khoảng 3,3 mét vuông"]),
    ],
)
def test_equivalents_are_split(text, equivalents):
    assert dictionary.split_equivalents(text) == equivalents
