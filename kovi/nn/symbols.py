"""The piece ids that every vocabulary reserves, and the limit on length."""

PAD, UNK, BOS, EOS = range(4)

MAX_PIECES = 1024
"""The longest source or output that a model translates."""
