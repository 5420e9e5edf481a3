"""Batches, optimiser, loop and checkpoints."""
