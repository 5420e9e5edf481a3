import pytest

from kovi.evaluation import breakdown
from kovi.evaluation.accuracy import homographs
from kovi.files import BUNDLED_SENSES
from kovi.text.normalize import normalize


def figures(columns):
    return {column.title: (column.cases, column.figures) for column in columns}


def test_numbers_are_compared_by_value(compared):
    comparison = compared(
        ["5만 원이에요.", "책 2권 주세요.", "1학기가 끝났어요."],
        ["Giá 50.000 won.", "Cho tôi 2 quyển sách.", "Học kỳ vừa kết thúc."],
        ["Giá 50 nghìn won.", "Cho tôi hai quyển sách.", "Hết rồi."],
        ["Giá 5 won.", "Cho tôi 2 quyển sách.", "Hết rồi."],
    )
    assert figures(breakdown.accuracies(comparison))["numbers kept"] == (2, [100, 50])


def test_homographs_are_judged_by_the_references_meaning(compared):
    comparison = compared(
        ["배가 아파요.", "배를 탔어요.", "모자를 써요.", "눈이 예뻐요."],
        ["Tôi đau bụng.", "Tôi đã ngồi tàu.", "Tôi đội nó.", "Đẹp quá."],
        ["Bụng tôi đau.", "Tôi đã ngồi thuyền.", "Tôi đeo nó.", "Tuyết đẹp."],
        ["Tôi đau lê.", "Tôi đã ngồi tàu bụng.", "Tôi nó.", "Mắt đẹp."],
    )
    assert figures(breakdown.accuracies(comparison)) == {
        "right sense": (3, [100, 0]),
        "wrong sense": (3, [0, pytest.approx(200 / 3)]),
    }


def test_every_homograph_has_several_meanings_in_normal_spelling():
    for homograph in homographs().values():
        assert len(set(homograph._meanings.values())) > 1
        for word, meaning in homograph._meanings.items():
            assert homograph.meanings_in(normalize(word, "vi")) == {meaning}


def test_length_buckets_score_their_own_lines(compared):
    references = ["một hai ba bốn năm"] * 4
    sources = ["가", "가", "가 나 다", "가 나 다 라 마 바"]
    columns = breakdown.bleu_by_length(compared(sources, references, ["", "", *references[2:]]))
    perfect = [pytest.approx(100)]
    assert figures(columns) == {"1": (2, [0]), "3": (1, perfect), "6": (1, perfect)}


def test_examples_start_with_the_widest_gap(compared, sentences):
    references = sentences["vi"]
    spoilt = [*references[:7], "xxx", *references[8:]]
    comparison = compared(sentences["ko"], references, references, spoilt)
    first = breakdown.examples(comparison, BUNDLED_SENSES)[0]
    assert (first.line, first.chrf) == (7, [100, 0])
    assert "|NNG" in first.analysis


def test_tags_raise_the_score_of_the_same_output(compared, sentences, corrupt):
    output = corrupt(sentences["vi"], 0.2)
    comparison = compared(sentences["ko"], sentences["vi"], output, output)
    _, through_13a = breakdown.bleu_as_tokens(comparison, BUNDLED_SENSES)
    untagged, tagged = through_13a.figures
    assert tagged > untagged + 10
