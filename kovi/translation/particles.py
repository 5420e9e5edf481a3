"""Korean particles, whose form depends on the last sound of the word before them."""

import re

# Each after a consonant, then after a vowel.
_WHOLE = [("은", "는"), ("이", "가"), ("을", "를"), ("이나", "나"), ("이야", "야"), ("이며", "며")]
_OPENING = [
    ("과", "와"),
    ("으로", "로"),
    ("이랑", "랑"),
    ("이라", "라"),
    ("이란", "란"),
    ("이에요", "예요"),
    ("이었", "였"),
    ("이든", "든"),
]
_FORMS = {form: pair for pair in _WHOLE + _OPENING for form in pair}
_AFTER_OPENING = "[는도의만서써부고면다어습던으지]|(?![가-힣])"
_PARTICLE = re.compile(
    r"(?P<closers>['\"’”)\]」』]*)"
    rf"(?P<form>(?:{'|'.join(form for pair in _OPENING for form in pair)})(?={_AFTER_OPENING})"
    rf"|(?:{'|'.join(form for pair in _WHOLE for form in pair)})(?![가-힣]))"
)
SUFFIXES = re.compile(
    rf"(?:{'|'.join(_FORMS)}|[들님의에도만께뿐요인일임서써고]|에게|한테|부터|까지|보다|처럼|마다|조차"
    r"|마저|밖에|만큼|대로|같이|입니[다까]|이[다고면니므지죠]|지만|습니[다까]|어요|다){0,4}(?![가-힣])"
)
"""What may follow a noun inside its word."""

# An aside or a link's address is not read out: 서울(Seoul)은.
_SILENT = re.compile(r"(?<=\S)\([^()]*\)$|(?<=\])\[[^\[\]]*\]$|</[^<>]*>|[^\w%]")
# As Korean reads digits, the names of letters, and the ends of English words.
_RIEUL = re.compile(r"(?:[178LR]|le?)$")
_CONSONANT = re.compile(r"(?:[036MN]|[mn]e?|ng|\d[km]?g|ook|(?<![aeiou])[aeiou](?:c?k|[bcpt]))$")
_VOWEL = re.compile(r"(?:%|\d[ckm]?[ml])$")
_FINALS, _FINAL_RIEUL = 28, 8


def agree(word: str, following: str) -> str:
    """`following`, with a particle at its start put in the form that `word` calls for."""
    particle = _PARTICLE.match(following)
    spoken = _SILENT.sub("", word[-300:])
    if not particle or not spoken:
        return following
    after_consonant, after_vowel = _FORMS[particle["form"]]
    final = _final_consonant(spoken)
    is_open = not final or (final == _FINAL_RIEUL and after_vowel == "로")
    form = after_vowel if is_open else after_consonant
    return particle["closers"] + form + following[particle.end() :]


def _final_consonant(word: str) -> int:
    """Its index among Hangul's finals, of which only none (0) and ㄹ matter."""
    if "가" <= word[-1] <= "힣":
        return (ord(word[-1]) - ord("가")) % _FINALS
    if _VOWEL.search(word):
        return 0
    return _FINAL_RIEUL if _RIEUL.search(word) else int(bool(_CONSONANT.search(word)))
