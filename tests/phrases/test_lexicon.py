import numpy as np
import pytest

from kovi.phrases.lexicon import BUNDLED_LEXICON, Lexicon
from kovi.phrases.lexicon_training import train_lexicon

KO, VI = zip(
    ("정부는 내년 경제 성장률을 낮춰 잡았다.", "Chính phủ hạ dự báo tăng trưởng kinh tế năm sau."),
    ("어젯밤 강한 지진으로 건물이 무너졌다.", "Trận động đất mạnh đêm qua làm sập tòa nhà."),
    ("의사는 환자에게 약을 처방했습니다.", "Bác sĩ đã kê đơn thuốc cho bệnh nhân."),
    ("고양이가 창가에서 잠을 자고 있어요.", "Con mèo đang ngủ bên cửa sổ."),
    strict=True,
)
LINES = np.arange(len(KO))


@pytest.fixture
def lexicon():
    return Lexicon.load()


def test_the_bundled_file_is_small():
    assert BUNDLED_LEXICON.stat().st_size <= 5_000_000


def test_only_translations_score_above_chance(lexicon):
    scores = lexicon.encode(KO, VI).match(LINES[:, None], LINES).score
    assert np.array_equal(scores > 0.2, np.eye(len(KO), dtype=bool))
    assert lexicon.score(KO, VI) == pytest.approx(scores.diagonal())


def test_a_span_scores_as_its_lines_joined(lexicon):
    span = lexicon.encode(KO, VI).match(1, 0, ko_count=2, vi_count=3)
    assert span.score == pytest.approx(lexicon.score([" ".join(KO[1:3])], [" ".join(VI[:3])])[0])


def test_unknown_words_count_neither_way(lexicon):
    assert lexicon.score(["", "ᚠᚢ"], ["", "ᚠᚢ"]).tolist() == [0, 0]
    assert lexicon.score([f"{KO[0]} ᚠᚢ"], [f"ᚦᚨ {VI[0]}"]) == lexicon.score(KO[:1], VI[:1])
    assert len(lexicon.score([], [])) == 0


@pytest.mark.parametrize(
    ("ko", "right", "wrong"),
    [
        ("1,250.5", "1.250,5", "1.350,5"),
        ("Zorblax는", "Zorblax", "Quenthor"),
        ("스탠포드에서", "Stanford", "Melbourne"),
        ("아팠어요", "đau", "sách"),
    ],
)
def test_numbers_names_and_conjugated_words_match(lexicon, ko, right, wrong):
    match, mismatch = lexicon.score([ko, ko], [right, wrong])
    assert match > 0 >= mismatch


def test_unequal_lists_are_refused(lexicon):
    with pytest.raises(ValueError, match="4 Korean lines but 3"):
        lexicon.score(KO, VI[:3])


def test_a_trained_lexicon_matches_unseen_pairs_after_saving(starter_pairs, tmp_path):
    sentences = [(ko, vi) for ko, vi, *_ in starter_pairs[:3000] if ko.count(" ") >= 3]
    ko, vi = zip(*sentences[::10], strict=True)
    seen = [pair for index, pair in enumerate(sentences) if index % 10]
    train_lexicon(seen, [("아프다", "đau, ốm"), ("학교", "trường học")]).save(tmp_path / "l.npz")
    lexicon = Lexicon.load(tmp_path / "l.npz")
    assert np.mean(lexicon.score(ko, vi) > lexicon.score(ko, vi[::-1])) > 0.9
