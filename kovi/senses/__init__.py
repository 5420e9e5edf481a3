"""Training and scoring the sense tagger."""
