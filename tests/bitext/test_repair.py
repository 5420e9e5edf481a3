import pytest

from kovi.bitext.pair import Pair
from kovi.bitext.repair import normalized, repair, split_pair


@pytest.mark.parametrize(
    ("damaged", "mended"),
    [
        (("&quot;안녕&quot;", "&amp;quot;Ch&#224;o&amp;quot;"), ('"안녕"', '"Chào"')),
        (
            ("네 , 좋아요 .", "Anh nói : &quot; Vâng ( được ) , e @-@ mail &quot; ."),
            ("네, 좋아요.", 'Anh nói: "Vâng (được), e-mail".'),
        ),
        (("Ðây là hoà bình.", "이것이 평화다."), ("이것이 평화다.", "Đây là hòa bình.")),
        (("<i>가자.</i> (웃음)", "{\\an8}- Đi thôi. [Vỗ tay] ♪"), ("가자.", "Đi thôi.")),
        (
            (
                "번역: Minsu Kim 검토: Jiyoung Lee 안녕하세요.",
                "Translator: Lan Vu Reviewer: Ha Tran Xin chào.",
            ),
            ("안녕하세요.", "Xin chào."),
        ),
        (("열기(~O)", "~Mở"), ("열기", "Mở")),
    ],
)
def test_repairs(damaged, mended):
    assert repair(normalized(Pair(*damaged, "a.tsv", 7))) == Pair(*mended, "a.tsv", 7)


@pytest.mark.parametrize(
    "sound",
    [
        ("R&D; 주소는 a.vn?x=1&copy=2", "R&D; địa chỉ là a.vn?x=1&copy=2"),
        ("<b> 태그(굵게)", "thẻ <b> (in đậm)"),
        ("- 네. - 아니요.", "- Vâng. - Không."),
        ("'김치'의 준말", "Cách viết tắt của '김치'"),
    ],
)
def test_sound_pairs_are_untouched(sound):
    assert repair(Pair(*sound)) == Pair(*sound)


def test_sentences_are_split_only_where_they_match():
    both = Pair("비가 온다. 우산을 가져가라.", "Trời đang mưa. Hãy mang theo ô.")
    assert [part[:2] for part in split_pair(both)] == [
        ("비가 온다.", "Trời đang mưa."),
        ("우산을 가져가라.", "Hãy mang theo ô."),
    ]
    for whole in [
        both._replace(vi="Trời đang mưa nên hãy mang theo ô."),
        both._replace(vi="Trời đang mưa to lắm nên hãy mang theo ô khi ra ngoài. Nhé."),
        Pair("노래를 부름. 또는 그런 사람.", "Việc ca hát. Hoặc người như vậy."),
    ]:
        assert split_pair(whole) == [whole]


def test_analysed_korean_is_neither_rewritten_nor_split():
    pair = Pair("비가 온다 . 가라 . (웃음)", "Trời mưa . Đi đi .", ko_analysis="비/NNG")
    assert split_pair(repair(pair)) == [pair._replace(vi="Trời mưa. Đi đi.")]
