"""Settings of a phrase table."""

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
