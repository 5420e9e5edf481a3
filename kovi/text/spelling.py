"""What Vietnamese spelling allows, which tells its words from foreign ones."""

import re
import unicodedata

# Without accents: an onset, then a rhyme that is closed or open.
_SYLLABLE = re.compile(
    r"(?:ngh|[cgknpt]h|gi|ng|qu|tr|[bcdđghklmnprstvx])?"
    r"(?:(?:[aeiouy]|[iy]e|o[aeo]|u[aeoy]|uye)(?:ch|n[gh]|[cmnpt])?"
    r"|[oaeu][iuy]|[ae]o|i[au]|[iy]eu|oa[ioy]|oeo|uay|uo[iu]|uy[au])"
)
_ACCENT = re.compile("[\u0300-\u036f]")


def is_syllable(word: str) -> bool:
    return bool(_SYLLABLE.fullmatch(_ACCENT.sub("", unicodedata.normalize("NFD", word.lower()))))
