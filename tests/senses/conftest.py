"""A small model-written dictionary. Its ids are KRDict's, so that the code table applies."""

import pytest

from kovi.bitext.krdict import Entry, Example, Sense

SUBJECTS = ["", "동생이 ", "어제 친구가 ", "아침에 할머니는 ", "우리는 오늘 ", "선생님께서 "]


def entry(id, word, pos, definition, vietnamese, *phrases, origin=None):
    examples = [Example(type="sentence", text=s + p) for s in SUBJECTS for p in phrases]
    sense = Sense(definition=definition, vietnamese=vietnamese, examples=examples)
    return Entry(id=id, word=word, pos=pos, origin=origin, level="초급", senses=[sense])


@pytest.fixture(scope="session")
def entries():
    return [
        entry(
            29729,
            "배",
            "명사",
            "바다를 건너는 탈것.",
            "tàu",
            "항구에서 배를 탔다.",
            "배로 바다를 건넜다.",
        ),
        entry(
            31454, "배", "명사", "달고 둥근 열매.", "lê", "달콤한 배를 깎았다.", "배를 씻어 먹었다."
        ),
        entry(
            15830,
            "사과",
            "명사",
            "잘못을 빎.",
            "sự xin lỗi",
            "잘못에 대해 사과를 했다.",
            origin="謝過",
        ),
        entry(
            66371, "사과", "명사", "붉은 열매.", "táo", "빨간 사과를 먹었다.", origin="沙果/砂果"
        ),
        entry(
            62377,
            "사과하다",
            "동사",
            "잘못을 빌다.",
            "xin lỗi",
            "실수를 사과했다.",
            origin="謝過하다",
        ),
        entry(900002, "말", "명사", "입으로 내는 소리.", "lời nói", "고운 말을 들었다."),
        entry(900001, "말", "명사", "갈기가 있는 짐승.", "ngựa", "목장에서 말을 길렀다."),
        entry(900003, "말하다", "동사", "입으로 소리를 내다.", "nói", "비밀을 말했다."),
        entry(900004, "학교", "명사", "배우는 곳.", "trường", "학교에 갔다.", origin="學校"),
        entry(
            900005, "우산", "명사", "비를 막는 것.", "ô", "비가 와서 우산을 폈다.", origin="雨傘"
        ),
    ]
