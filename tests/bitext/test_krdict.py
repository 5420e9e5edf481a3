import gzip
import json
import zipfile

import pytest

from kovi.bitext.krdict import Entry, Example, Sense, read_entries
from kovi.errors import KoviError

ENTRY = Entry(
    id=7,
    word="우산",
    pos="명사",
    origin="雨傘",
    senses=[
        Sense(
            definition="'비'를 막는 것.",
            vietnamese="ô, dù",
            vietnamese_definition="Vật che mưa.",
            examples=[Example(type="dialogue", text=t) for t in ("비가 와?", "우산 챙겨.")],
        )
    ],
)
XML = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "absent.dtd">
<LexicalResource><Lexicon><LexicalEntry att="id" val="7">
<feat att="partOfSpeech" val="명사"/><feat att="origin" val="雨傘"/>
<Lemma><feat att="writtenForm" val="우산"/></Lemma>
<Sense><feat att="definition" val="&amp;apos;비&amp;apos;를 막는\b 것."/>
<SenseExample><feat att="type" val="대화"/>
<feat att="example" val="비가 와? "/><feat att="example" val="우산 챙겨."/></SenseExample>
<Equivalent><feat att="language" val="영어"/><feat att="lemma" val="umbrella"/></Equivalent>
<Equivalent><feat att="language" val="베트남어"/><feat att="lemma" val="ô, dù"/>
<feat att="definition" val="Vật che mưa."/></Equivalent>
</Sense></LexicalEntry></Lexicon></LexicalResource>"""


def feats(*pairs):
    found = [{"att": name, "val": value} for name, value in pairs]
    return {"feat": found if found[1:] else found[0]}


SENSE = feats(("definition", "&apos;비&apos;를 막는 것.")) | {
    "SenseExample": feats(("type", "대화"), ("example", "비가 와?"), ("example", "우산 챙겨.")),
    "Equivalent": [
        feats(("language", "베트남어"), ("lemma", "ô, dù"), ("definition", "Vật che mưa."))
    ],
}
NODE = feats(("partOfSpeech", "명사"), ("origin", "雨傘")) | {
    "val": "7",
    "Lemma": [feats(("variant", "우싼")), feats(("writtenForm", "우산"))],
    "Sense": SENSE,
}
JSON = json.dumps({"LexicalResource": {"Lexicon": {"LexicalEntry": NODE}}})
FILES = {
    "a.xml": XML.encode(),
    "a.JSON": JSON.encode("utf-8-sig"),
    "a.jsonl": f"{ENTRY.model_dump_json()}\r\n\r\n".encode("utf-16"),
    "a.jsonl.gz": gzip.compress(ENTRY.model_dump_json().encode()),
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_entry(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert read_entries(tmp_path / name) == [ENTRY]


def test_a_zip_gives_the_entries_of_all_its_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("1.xml", XML)
        archive.writestr("folder/2.json", JSON)
        archive.writestr("__MACOSX/._1.xml", b"\0\5")
        archive.writestr("readme.txt", "not entries")
    assert read_entries(tmp_path / "all.zip") == [ENTRY, ENTRY]


def test_the_mark_for_no_equivalent_is_no_translation(tmp_path):
    (tmp_path / "a.xml").write_text(XML.replace("ô, dù", "(Không có từ tương ứng)"), "utf-8")
    assert read_entries(tmp_path / "a.xml")[0].senses[0].vietnamese is None


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.xml", XML[:300].encode()),
        ("a.json", b"[1]"),
        ("a.jsonl", b'{"id": 1}'),
        ("a.jsonl.gz", FILES["a.jsonl.gz"][:40]),
        ("a.zip", b"<html>"),
        ("a.txt", b"words"),
    ],
)
def test_other_files_get_one_line_that_names_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(KoviError, match=name) as error:
        read_entries(tmp_path / name)
    assert "\n" not in str(error.value)
