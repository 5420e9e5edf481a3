"""The networks and their beam search. Tensors only."""
