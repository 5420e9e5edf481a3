import csv
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kovi.bitext.sources import read_source
from kovi.config.sources import Source
from kovi.errors import KoviError


def saved(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("delimiter", "\t,;|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_delimiter_and_encoding_make_no_difference(read, write, pairs, delimiter, encoding):
    assert read(write("a.CSV", saved(pairs, delimiter).encode(encoding))) == pairs


@pytest.mark.parametrize(
    "top",
    [
        [],
        [["번호", "베트남어", "English", "분류", "한국어"]],
        [["STT", "Tiếng Việt", "Tiếng Anh", "Chủ đề", "Tiếng Hàn"]],
        [["n", "tgt", "pivot", "topic", "src"]],
        [["번호", "번역문", "영어", "분류", "원문"]],
        [["회화 문장 모음"], [], ["id", "VI", "EN", "topic", "KO"]],
        [["Korean", "Vietnamese"], ["id", "text_vi", "text_en", "topic", "text_ko"]],
        [["Bài 1"], ["Exported", "2026"], []],
    ],
)
def test_columns_are_found_by_script(read, write, pairs, top):
    rows = [[n, vi, f"English line {n}", "일상", ko] for n, (ko, vi) in enumerate(pairs)]
    assert read(write("a.csv", saved([*top, *rows[:2], [], [""] * 5, *rows[2:]]))) == pairs


def test_decomposed_text_is_recognised(read, write, pairs):
    rows = [["한국어", "Tiếng Việt"], *pairs]
    rows = [tuple(unicodedata.normalize("NFD", cell) for cell in row) for row in rows]
    assert read(write("a.csv", saved(rows))) == rows[1:]


@pytest.mark.parametrize(
    "first", [("한국어", "tiếng Hàn"), ("OK", "OK"), ("Chào", "안녕"), ("Hello there.", "Chào.")]
)
def test_a_first_pair_is_not_taken_for_a_header(read, write, pairs, first):
    assert read(write("a.csv", saved([first, *pairs]))) == [first, *pairs]


def test_half_the_rows_may_be_swapped(read, write):
    assert read(write("a.tsv", "가\tà\nđi\t나\n")) == [("가", "à"), ("đi", "나")]


def test_lines_keep_their_numbers_and_odd_breaks(write):
    path = write("a.tsv", "가\u2028나\tà\rb\r\n\r\n다\r\n라\tđ\r\n")
    assert [pair[:4] for pair in read_source(Source(path=path))] == [
        ("가\u2028나", "à\rb", str(path), 1),
        ("다", "", str(path), 3),
        ("라", "đ", str(path), 4),
    ]


def test_rival_columns_need_a_name(read, write):
    path = write("a.csv", "word,example,meaning\n물,물이 차다,nước\n밥,밥을 먹다,cơm\n")
    with pytest.raises(KoviError, match=r"a\.csv, line 1: columns 1 and 2 are each Korean"):
        read(path)
    assert read(path, fields={"ko": "Word"}) == [("물", "nước"), ("밥", "cơm")]
    assert read(path, fields={"ko": 1}) == [("물", "nước"), ("밥", "cơm")]
    with pytest.raises(KoviError, match="no column 'term'"):
        read(path, fields={"ko": "term"})


def test_a_heading_settles_rivals(read, write):
    assert read(write("a.csv", "ko_original,ko,vi\n물이,물,nước\n")) == [("물", "nước")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("ko,vi\n", "a header and no pairs"),
        ("id,text\n1,가\n2,나\n", "no column from here on is Vietnamese"),
        ("가,à\n나,b\n다, 라,đ\n", "line 3: 3 cells where other rows have 2"),
        ("가, 나,à\n다, 라,ê\n마,đ\n", "line 1: "),
        (bytes(range(256)) * 8, "is not text"),
        ("가,à\n" + "a" * 1_000_001, "line 2: over 1,000,000 characters"),
    ],
    ids=range(7),
)
def test_faults_are_named(read, write, content, message):
    with pytest.raises(KoviError, match=message):
        read(write("a.csv", content))


def test_workbook_gives_every_visible_sheet_of_pairs(read, tmp_path, pairs, capsys):
    book = openpyxl.Workbook()
    book.active.append(["읽어 주세요"])
    for title, part in [("one", pairs[:2]), ("two", pairs[2:]), ("old", pairs)]:
        sheet = book.create_sheet(title)
        for row in [["문장 모음"], [], [None, "vi", "ko"], *([7, vi, ko] for ko, vi in part)]:
            sheet.append(row)
    book["old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == pairs
    assert "a.xlsx[Sheet]" in capsys.readouterr().err


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.text("가요 ,;|\"'\n1"), st.text("đi ,;|\"'\n1")), max_size=6),
    st.sampled_from("\t,;"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([[], [["한국어", "Tiếng Việt"]], [["목록", ""], ["", ""], ["KO", "VI"]]]),
)
def test_what_a_spreadsheet_saves_is_read_back(read, write, pairs, cells, delimiter, encoding, top):
    rows = [*pairs, *((f"말{ko}다", f"nói{vi}rồi") for ko, vi in cells)]
    assert read(write("a.csv", saved([*top, *rows], delimiter).encode(encoding))) == rows
