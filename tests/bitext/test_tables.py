import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kovi.bitext.tables import Delimited


def cells(text, suffix=""):
    return [row for _, row in Delimited(text.split("\n"), suffix)]


def words(*choices):
    return st.lists(st.sampled_from(choices), min_size=1, max_size=4).map(" ".join)


@given(
    st.lists(
        st.tuples(
            words("가", '"나"', '다"', "라,", "마\n바"), words("à", '"b', "c;", "d,", "đ\ne")
        ),
        min_size=2,
        max_size=6,
    ),
    st.sampled_from("\t,;|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(rows, delimiter, quoting):
    rows = [["ko", "vi"], *map(list, rows)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n").writerows(rows)
    assert cells(text.getvalue().removesuffix("\n")) == rows


@given(
    st.lists(st.tuples(*[st.sampled_from(["{}", '"{}', '{}"', '{0} "{0}'])] * 2), min_size=2),
    st.sampled_from("\t,"),
)
def test_stray_quotes_move_no_cell(patterns, delimiter):
    rows = [[ko.format("가"), vi.format("à")] for ko, vi in [*patterns, ("{}", "{}")]]
    assert cells("\n".join(map(delimiter.join, rows))) == rows


def test_quotes_in_plain_tsv_are_text():
    rows = [['"가자."', '"Đi thôi."'], ["좋아", "Được"]]
    assert cells("\n".join(map("\t".join, rows))) == rows


def test_the_only_quoted_cell_of_a_tsv_may_hold_a_tab():
    assert cells('가\tà\n"나\t다"\tb\n라\tc') == [["가", "à"], ["나\t다", "b"], ["라", "c"]]


def test_quoting_is_noticed_late_in_a_file():
    table = Delimited(["가\tà"] * 3000 + ['"""나""', '다"\tb', "라\tc"])
    assert list(table)[-2:] == [(3001, ['"나"\n다', "b"]), (3003, ["라", "c"])]
    assert table.quoted


@pytest.mark.parametrize(
    ("text", "suffix", "delimiter"),
    [
        ("가, 나;à, b\n다, 라;c, d", ".csv", ";"),
        ("가; 나,à; b\n다; 라,c; d", ".csv", ","),
        ("가, 나\tà, b", ".csv", "\t"),
        ("sep=;\n가,나;à", ".csv", ";"),
        ("가\n나; 다\n라", ".csv", ","),
        ("가\n나, 다\n라", ".txt", "\t"),
    ],
)
def test_delimiter(text, suffix, delimiter):
    assert Delimited(text.split("\n"), suffix).delimiter == delimiter
