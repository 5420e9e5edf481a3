"""Building a parallel corpus: readers, sentence alignment, cleaning and splitting."""
