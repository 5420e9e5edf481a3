import pytest

from kovi.text import korean, vietnamese
from kovi.translation.placeholders import PLACEHOLDER, PLACEHOLDERS
from kovi.translation.teaching import with_placeholders


def forms(pair):
    taught = with_placeholders([pair] * 300, seed=1)
    for ko, vi in taught:
        assert sorted(PLACEHOLDER.findall(ko)) == sorted(PLACEHOLDER.findall(vi))
    return set(taught)


def test_a_span_gets_one_name_on_both_sides_whatever_the_order():
    pair = ("3시에 5만 원", "50 nghìn won lúc 3 giờ")
    assert {pair, ("zq시에 jq 원", "jq won lúc zq giờ")} <= forms(pair)


def test_a_span_on_one_side_only_is_left():
    assert forms(("3시", "bốn giờ")) == {("3시", "bốn giờ")}


def test_a_noun_is_masked_with_its_translation():
    taught = forms(("학생이 웃었다.", "Học sinh đã cười."))
    assert {PLACEHOLDER.sub("X", f"{ko} {vi}") for ko, vi in taught} == {
        "학생이 웃었다. Học sinh đã cười.",
        "X이 웃었다. X đã cười.",
    }


def test_every_name_is_taught():
    assert {ko for ko, _ in forms(("7", "7"))} == {"7", *PLACEHOLDERS}


def test_the_seed_decides():
    rows = [(f"{number}개", f"{number} cái") for number in range(50)]
    assert with_placeholders(rows, 1) == with_placeholders(rows, 1) != with_placeholders(rows, 2)
    assert with_placeholders([], 1) == []


@pytest.mark.parametrize("name", PLACEHOLDERS)
def test_analysers_keep_a_placeholder_whole(name):
    [morphemes] = korean.morphemes([f"나는 {name}를 샀다."])
    assert [(token.form, token.pos) for token in morphemes[2:4]] == [(name, "SL"), ("를", "JKO")]
    assert name in [token.form for token in korean.words(f"모두 {name} 원")]
    assert name in [token.form for token in vietnamese.words(f"Tôi đã mua {name}.")]
