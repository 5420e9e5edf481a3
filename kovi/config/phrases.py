"""The defaults and limits of phrase tables. The command line reads them, so nothing is heavy."""

from kovi.config.names import Variant

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
DEFAULT_VARIANT = Variant.MORP_WSD
DEFAULT_MIN_SIMILARITY = 0.3
DEFAULT_TOP = 5
DEFAULT_TERM_COUNT = 3

MAX_PHRASE_TOKENS = 5
MAX_SENTENCE_TOKENS = 100
MAX_PAIRS = 4_000_000
MAX_QUERY_CHARACTERS = 1000
