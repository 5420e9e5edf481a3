"""Undoing the damage that crawlers, tokenisers and subtitle formats do to a good pair."""

import html
import re

from kovi.bitext.length import length_deviation
from kovi.bitext.pair import Pair
from kovi.config.names import Lang
from kovi.text.normalize import normalize, script_language
from kovi.text.sentences import completes_previous, split_sentences

_HANGUL = re.compile("[가-힣]")
# `html.unescape` alone would also read the "&copy" of a URL, which has no semicolon.
_ENTITY = re.compile(r"& ?(?:amp ?; ?)*(#? ?\w{2,8}) ?;")
_STYLED = re.compile(r"^<(?:i>|font )|</(?:[ibu]|font)>|\{\\")
_STYLE = re.compile(r"</?(?:[ibu]|font(?: [^<>]{0,80})?)>|\{\\[^{}]{1,40}\}")
_DIRECTION = re.compile(
    r"[(\[] ?(?:(?:청중 |관객 )?(?:웃음|박수|환호|한숨|비명|기침|음악|노래)(?: ?소리)?"
    r"|(?:khán giả |tiếng )?(?:cười|vỗ tay|reo hò|thở dài|la hét|ho|(?:âm )?nhạc)(?: lớn)?"
    r"|laughter|laughs|applause|music) ?[)\]]|[♪♫]",
    re.IGNORECASE,
)
# TED's subtitles open with their translator and reviewer, then go straight on to the talk.
_OPENING_CREDIT = re.compile(
    r"^(?:번역|Translator) ?:.{1,40}? (?:검토|Reviewer) ?:(?: [A-ZĐ]\S*){1,4}(?= [A-ZĐ가-힣]|$)"
)
_ACCELERATOR = re.compile(r" ?\(([~&_])[A-Z0-9]\)")

_TOKENISED = re.compile(r" (?:[,.?!](?: |$)|@-@ )")
_DETOKENISE = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r" @([-,.])@ ", r"\1"),
        (r" ([,.?!:;%)\]”’…]+)(?= |$)", r"\1"),
        (r"([(\[“‘]) ", r"\1"),
        (r"(?<!\S)([\"']) (.{1,400}?) \1(?![^ ,.?!:;)])", r"\1\2\1"),
    ]
]

_INNER_STOP = re.compile(r"[.?!。].")
MAX_SENTENCES = 10


def normalized(pair: Pair) -> Pair:
    return Pair(normalize(pair.ko, "ko"), normalize(pair.vi, "vi"), *pair[2:])


def repair(pair: Pair) -> Pair:
    """Mend a normalised pair. Korean that comes with its analysis is left as it is."""
    ko, vi = pair.ko, pair.vi
    if pair.ko_analysis:
        vi = _repair_side(vi, "vi")
    else:
        if _HANGUL.search(vi) and (script_language(ko), script_language(vi)) == ("vi", "ko"):
            ko, vi = vi, normalize(ko, "vi")
        if "(" in ko and (accelerator := _ACCELERATOR.search(ko)):
            ko, vi = _ACCELERATOR.sub("", ko), vi.replace(accelerator[1], "", 1)
        ko, vi = _repair_side(ko, "ko"), _repair_side(vi, "vi")
        # A dash that marks a change of speaker in one language only.
        if ko.startswith("- ") != vi.startswith("- "):
            ko, vi = ko.removeprefix("- "), vi.removeprefix("- ")
    return pair if (ko, vi) == pair[:2] else Pair(ko, vi, *pair[2:])


def _repair_side(original: str, lang: Lang) -> str:
    # Most text is sound, so each pattern runs only after a cheaper test.
    text = original
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    if ("<" in text or "{" in text) and _STYLED.search(text):
        text = _STYLE.sub("", text)
    if "(" in text or "[" in text or "♪" in text or "♫" in text:
        text = _DIRECTION.sub(" ", text)
    if ":" in text:
        text = _OPENING_CREDIT.sub("", text)
    if text != original:
        text = normalize(text, lang)
    if _TOKENISED.search(text):
        for pattern, replacement in _DETOKENISE:
            text = pattern.sub(replacement, text)
    return text


def _unescape(entity: re.Match[str]) -> str:
    escape = f"&{entity[1].replace(' ', '')};"
    character = html.unescape(escape)
    return character if len(character) == 1 else entity[0].replace("&amp;", "&")


def split_pair(pair: Pair) -> list[Pair]:
    """One pair for each sentence, if the sides have as many and their lengths agree."""
    if pair.ko_analysis or not _INNER_STOP.search(pair.ko):
        return [pair]
    korean = split_sentences(pair.ko, "ko")
    if not 1 < len(korean) <= MAX_SENTENCES or any(map(completes_previous, korean)):
        return [pair]
    vietnamese = split_sentences(pair.vi, "vi")
    if len(korean) != len(vietnamese):
        return [pair]
    parts = [Pair(ko, vi, *pair[2:]) for ko, vi in zip(korean, vietnamese, strict=True)]
    agree = all(abs(length_deviation(part.ko, part.vi)) < 2 for part in parts)
    return parts if agree else [pair]
