import io

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.styles import Font

from kovi import KoviError


def check(translate_file, name, expected):
    """The file is `expected` without its brackets."""
    source = expected.replace("«", "").replace("»", "")
    assert translate_file(name, source).decode() == expected


def test_plain_text_keeps_its_lines(translate_file):
    check(translate_file, "a.txt", "«안내»\r\n\r\n  1. «온다». «간다».\r\n\t※ «끝»")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp949"])
def test_any_encoding_comes_back_as_utf8(translate_file, encoding):
    content = "오늘은 날씨가 좋습니다.\n".encode(encoding)
    assert translate_file("a.txt", content).decode() == "«오늘은 날씨가 좋습니다».\n"


def test_a_file_of_megabytes_comes_back_whole(translate_file):
    line = "사람들이 아침마다 공원에 모여서 함께 운동을 한다. " * 4 + "\n"
    lines = 5_000_000 // len(line.encode())
    assert (
        translate_file("a.txt", line * lines).decode()
        == line.replace("사", "«사").replace("다.", "다».") * lines
    )


MARKDOWN = """\
---
title: 안내
---
# «제목» #

> - «[«글»](http://a.kr/가 "제목")과 `코드`를 본다».

```py
print("안녕")
```

    들여 쓴 코드

| «이름» | «뜻» |
|---|--:|
| «가\\|나» | 3 |

<p>«문단이다».</p>

<script>
alert("안녕")
</script>

«첫 줄»\\
«![«그림»](a.png)을 본다»

[참고]: http://b.kr
"""


def test_markdown_keeps_its_code_and_links(translate_file):
    check(translate_file, "a.md", MARKDOWN)


def test_markdown_joins_a_wrapped_sentence_and_keeps_references_working(translate_file):
    source = "> 먼저 [참고]를\n> 읽는다.\n\nđã dịch\nrồi\n\n[참고]: /b\n"
    expected = "> «먼저 [«참고»](/b)를 읽는다».\n\nđã dịch\nrồi\n\n[참고]: /b\n"
    assert translate_file("a.md", source).decode() == expected


def test_srt_keeps_its_timing_and_lines(translate_file):
    expected = (
        "1\r\n00:00:01,000 --> 00:00:02,500 X1:4\r\n«우리는 내일\r\n학교에 간다».\r\n\r\n"
        "2\r\n00:00:03,000 --> 00:00:04,000\r\n{\\an8}- «안녕»\r\n- <i>«그래».</i>\r\n"
        "3\r\n00:00:05,000 --> 00:00:06,000\r\n«끝»"
    )
    check(translate_file, "a.srt", expected)


def test_vtt_keeps_its_notes_names_and_settings(translate_file):
    expected = (
        "WEBVTT 제목\n\nNOTE 메모\n\n첫째\n00:01.000 --> 00:02.000 line:0\n<v 민수>«안녕»\n\n둘째\n"
    )
    check(translate_file, "a.vtt", expected + "00:03.000 --> 00:04.000\n♪ «노래» ♪\n")


def test_docx_keeps_its_structure(translate_file, tmp_path):
    document = docx.Document()
    document.add_heading("안내", 1)
    paragraph = document.add_paragraph("여", "List Bullet")
    paragraph.add_run("기에서 먼저 ").bold = True
    link = f'<w:hyperlink {nsdecls("w")} w:anchor="a"><w:r><w:t>약관</w:t></w:r></w:hyperlink>'
    paragraph._p.append(parse_xml(link))
    paragraph.add_run("을 본다.\t끝")
    document.add_paragraph("앞").runs[0].add_break(docx.enum.text.WD_BREAK.PAGE)
    document.add_table(1, 2).cell(0, 1).text = "칸"
    document.sections[0].header.paragraphs[0].text = "머리"
    document.save(tmp_path / "a.docx")

    result = docx.Document(io.BytesIO(translate_file("a.docx")))
    assert [(p.style.name, p.text) for p in result.paragraphs] == [
        ("Heading 1", "«안내»"),
        ("List Bullet", "«여기에서 먼저 «약관»을 본다».\t«끝»"),
        ("Normal", "«앞»"),
    ]
    assert [(h.text, h.fragment) for h in result.paragraphs[1].hyperlinks] == [("«약관»", "a")]
    assert result.paragraphs[1].runs[0].bold
    assert result.paragraphs[2]._p.xpath(".//w:br[@w:type='page']")
    assert [cell.text for cell in result.tables[0].rows[0].cells] == ["", "«칸»"]
    assert result.sections[0].header.paragraphs[0].text == "«머리»"


def test_csv_gains_a_column_that_stays_text(translate_file):
    source = 'id;text;n\n1;"간다;\n온다";2\n\n2;=끝;3\n'
    expected = (
        'id;text;text (vi);n\r\n1;"간다;\n온다";"«간다»;\n«온다»";2\r\n\r\n2;=끝;\'=«끝»;3\r\n'
    )
    assert translate_file("a.csv", source).decode("utf-8-sig") == expected


@pytest.mark.parametrize(
    ("column", "heading"), [("내용", "내용 (vi)"), ("2", "«내용»"), ("b", "«내용»")]
)
def test_a_column_is_chosen_by_heading_number_or_letter(translate_file, column, heading):
    source = '이름\t내용\n민수\t그 "책"을 본다\n'
    expected = f'이름\t내용\t{heading}\n민수\t그 "책"을 본다\t«그 "책"을 본다»\n'
    assert translate_file("a.tsv", source, column).decode() == expected


@pytest.mark.parametrize(("last", "place"), [(5, 1), ("=B2*2", 3)])
def test_xlsx_gains_a_column_and_no_formula_breaks(translate_file, tmp_path, last, place):
    book = openpyxl.Workbook()
    for row in (["text", "n", "m"], ["=끝", 2, last]):
        book.active.append(row)
    book.active["A2"].data_type, book.active["A2"].font = "s", Font(bold=True)
    book.active.column_dimensions["A"].width = 40
    book.create_sheet("numbers").append([1])
    book.save(tmp_path / "a.xlsx")

    result = openpyxl.load_workbook(io.BytesIO(translate_file("a.xlsx")))
    cells = list(result.active[2])
    new = cells.pop(place)
    assert (new.value, new.data_type, new.font.bold) == ("=«끝»", "s", True)
    assert result.active.column_dimensions[new.column_letter].width == 40
    assert [cell.value for cell in cells] == ["=끝", 2, last]
    assert list(result["numbers"].values) == [(1,)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", bytes(range(256)) * 9, "not text"),
        ("a.txt", "가\n" + "가" * 1_000_001, "line 2: over 1,000,000"),
        ("a.pdf", "%PDF", "save it as docx"),
        ("a.docx", "글", "damaged"),
        ("a.xlsx", "글", "damaged"),
        ("a.srt", "글", "no subtitles"),
        ("a.csv", "가,나\n다,라\n", "columns 1 .* and 2 .* --column"),
        ("a.csv", "1,2\n", "no column in Korean"),
        ("a.csv", "id,text\n1,간다\n2,가고, 온다\n3,끝\n", "line 3: 3 cells"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_files_are_refused(translate_file, name, content, message):
    with pytest.raises(KoviError, match=message):
        translate_file(name, content)
