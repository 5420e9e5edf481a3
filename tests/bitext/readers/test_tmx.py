import pytest

from kovi.errors import KoviError


def tmx(ko, doctype="", codes=("ko-KR", "VI")):
    return f"""<?xml version="1.0" encoding="UTF-8"?>{doctype}
    <tmx version="1.4"><body>
    <tu><tuv xml:lang="en"><seg>water</seg></tuv>
        <tuv xml:lang="{codes[1]}"><note>ghi chú</note><seg>nước</seg></tuv>
        <tuv lang="{codes[0]}"><seg>{ko}</seg></tuv></tu>
    <tu><tuv xml:lang="ko"><seg>밥</seg></tuv></tu>
    </body></tmx>"""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_is_read_without_its_formatting_codes(read, write, encoding):
    text = tmx("<bpt>&lt;b&gt;</bpt>찬<ept>&lt;/b&gt;</ept>&#x1F;<hi>물</hi> &amp; 얼음")
    assert read(write("a.tmx", text.encode(encoding))) == [("찬 물 & 얼음", "nước")]


def test_a_dtd_is_not_loaded(read, write):
    broken = write("tmx14.dtd", "not a DTD")
    path = write("a.tmx", tmx("물", f'<!DOCTYPE tmx SYSTEM "{broken.as_uri()}">'))
    assert read(path) == [("물", "nước")]


def test_entities_are_not_expanded(read, write):
    other = write("other.txt", "다른 파일")
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in [f'<!ENTITY e9 SYSTEM "{other.as_uri()}">', f'<!ENTITY e0 "물">{nested}']:
        with pytest.raises(KoviError, match=r"(?i)entity"):
            read(write("a.tmx", tmx("&e9;", f"<!DOCTYPE tmx [{entities}]>")))


def test_faults_are_named(read, write):
    with pytest.raises(KoviError, match="no unit in both"):
        read(write("a.tmx", tmx("물", codes=("kok", "vi"))))
    with pytest.raises(KoviError, match=r"not valid TMX.*line"):
        read(write("a.tmx", tmx("물")[:-10]))
