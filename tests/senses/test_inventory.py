import pytest

from kovi.bitext.krdict import Entry
from kovi.errors import KoviError
from kovi.senses.corpus import analyse, training_texts
from kovi.senses.inventory import build_inventory
from kovi.senses.wordlist import ListedWord, read_word_list


@pytest.fixture(scope="module")
def analyses(entries):
    return analyse(training_texts(entries, []))


def codes(inventory, form, tag="NNG"):
    return {homograph.code: homograph for homograph in inventory[form, tag]}


def test_codes_come_from_the_table_and_a_lone_word_has_none(entries, analyses):
    inventory = build_inventory(entries, analyses)
    assert set(codes(inventory, "배")) == {"02", "03"}
    assert set(codes(inventory, "학교")) == {""}


@pytest.mark.parametrize("order", [1, -1])
def test_unnumbered_homographs_are_counted_by_entry_id(entries, analyses, order):
    found = codes(build_inventory(entries[::order], analyses), "말")
    assert {code: h.entries[0].id for code, h in found.items()} == {"k1": 900001, "k2": 900002}


@pytest.mark.parametrize(("root", "lender", "other"), [("사과", "08", "05"), ("말", "k2", "k1")])
def test_a_verb_lends_its_examples_to_its_root(entries, analyses, root, lender, other):
    found = codes(build_inventory(entries, analyses), root)
    assert {analyses[text][i].form for text, i in found[lender].derived_uses} == {root}
    assert not found[other].derived_uses


def test_an_auxiliary_listed_twice_is_one_word():
    twice = [
        Entry(id=900010, word="않다", pos="보조 동사", senses=[]),
        Entry(id=900011, word="않다", pos="보조 형용사", senses=[]),
    ]
    assert [homograph.code for homograph in build_inventory(twice, {})["않", "VX"]] == [""]


def test_the_word_list_adds_ranks_and_missing_homographs(entries, analyses):
    listed = [ListedWord("배", "NNG", "01", "", 800), ListedWord("배", "NNG", "02", "", 400)]
    found = codes(build_inventory(entries, analyses, listed), "배")
    assert {code: h.rank for code, h in found.items()} == {"01": 800, "02": 400, "03": None}


@pytest.mark.parametrize(("separator", "encoding"), [("\t", "utf-8"), (",", "cp949")])
def test_word_list_rows(tmp_path, separator, encoding):
    rows = [
        "순위 단어 품사 풀이",
        "10 사과08 명 謝過",
        "20 먹다02 동 밥을",
        " 한강 고 ",
        "30 인분80 의 ",
    ]
    path = tmp_path / "words.csv"
    path.write_text("\n".join(rows).replace(" ", separator), encoding)
    assert read_word_list(path) == [
        ("사과", "NNG", "08", "謝過", 10),
        ("먹", "VV", "02", "", 20),
        ("한강", "NNP", "", "", None),
        ("인분", "NNB", "", "", 30),
    ]


def test_ranks_may_have_separators_but_must_be_numbers(tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("1,200\t우산\t명\t雨傘\n", "utf-8")
    assert read_word_list(path)[0].rank == 1200
    path.write_text("n/a\t우산\t명\t雨傘\n", "utf-8")
    with pytest.raises(KoviError, match="rank of 우산"):
        read_word_list(path)


def test_another_file_is_no_word_list(tmp_path):
    (tmp_path / "pairs.tsv").write_text("안녕\txin chào\n", "utf-8")
    with pytest.raises(KoviError, match="no row"):
        read_word_list(tmp_path / "pairs.tsv")
