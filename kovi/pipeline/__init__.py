"""The stages of an experiment: prepare, train, evaluate."""
