"""Tokens to ids and back: subwords, sampling and factors."""
