import docx
import pytest

from kovi.bitext.readers.documents import document_text
from kovi.bitext.readers.inputs import Input
from kovi.errors import KoviError

PROSE = "제목\n\n첫 문장과 링크.\n\n칸"
HTML = """<?xml version="1.0" encoding="euc-kr"?><style>p {}</style><h1>제목</h1><!-- 메모 -->
<p>첫 <b>문장</b>과
<a href="x">링크</a>.</p><pre>code</pre><table><tr><td>칸</td></tr></table>"""
MARKDOWN = "---\nid: 1\n---\n# 제목\n첫 **문장**과\n[링크](x).\n```\ncode\n```\n| 칸 |\n|---|\n"


@pytest.mark.parametrize(("name", "text"), [("a.html", HTML), ("a.md", MARKDOWN)], ids=["h", "m"])
def test_markup_is_removed(write, name, text):
    assert document_text(Input(write(name, text))) == PROSE


def test_word_document_with_a_table(tmp_path):
    document = docx.Document()
    document.add_heading("제목")
    document.add_paragraph("첫 문장").add_run("과 링크.").bold = True
    document.add_table(1, 2).cell(0, 1).text = "칸"
    document.save(tmp_path / "a.docx")
    assert document_text(Input(tmp_path / "a.docx")) == PROSE


def test_a_damaged_word_document_is_named(write):
    with pytest.raises(KoviError, match=r"a\.docx is damaged"):
        document_text(Input(write("a.docx", "text")))


def test_a_folder_of_documents_is_aligned(read, write, tmp_path, capsys):
    pairs = [
        ("저는 2019년에 서울에 왔습니다.", "Tôi đến Seoul vào năm 2019."),
        ("지금은 대학교에서 한국어를 공부합니다.", "Bây giờ tôi học tiếng Hàn ở trường đại học."),
        ("수업은 9시에 시작합니다.", "Lớp học bắt đầu lúc 9 giờ."),
    ]
    ko, vi = zip(*pairs, strict=True)
    write("ko/a.txt", " ".join(ko))
    write("vi/a.txt", "\n".join(vi))
    write("ko/alone.txt", " ".join(ko))
    assert read(tmp_path) == pairs
    assert "alone.txt is Korean only" in capsys.readouterr().err
    assert read(ko=tmp_path / "vi/a.txt", vi=tmp_path / "ko/a.txt", align=True) == pairs
