"""Word alignment, the lexicon and phrase tables."""
