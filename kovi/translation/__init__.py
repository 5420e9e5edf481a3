"""From a model folder to translated text and files."""
