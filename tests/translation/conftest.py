import io
from types import SimpleNamespace

import pytest

from kovi.config.system import System
from kovi.translation.documents.formats import open_document
from kovi.translation.glossary import Glossary
from kovi.translation.model import Hypothesis
from kovi.translation.translator import Translator


def bracket(sentence, second):
    """Shows where each sentence that reached the model begins and ends."""
    return f"«{sentence.removesuffix('.')}»" + "." * sentence.endswith(".")


class ScriptedModel:
    """Answers by a function of the sentence and of whether this is its second decoding."""

    def __init__(self, direction, answer):
        self.system = System(variant="baseline", direction=direction)
        pieces = ["▁Seoul"]
        self.folder = SimpleNamespace(
            source=SimpleNamespace(subwords=SimpleNamespace(pieces=pieces))
        )
        self.answer, self.seen = answer, []

    def analyze(self, sentences):
        self.seen += sentences
        return sentences

    def search(self, sentences, decoding, n_best=1, avoid_repeats=False):
        for sentence in sentences:
            answer = self.answer(sentence, avoid_repeats or n_best > 1)
            yield answer if isinstance(answer, list) else [Hypothesis(answer, -0.1, -0.1)]


@pytest.fixture(scope="session")
def scripted():
    def translator(direction="ko-vi", answer=bracket, terms=None):
        glossary = terms and Glossary(terms.items(), direction[:2])
        return Translator(ScriptedModel(direction, answer), glossary)

    return translator


@pytest.fixture
def translate_file(scripted, tmp_path):
    """The bytes that a Korean file comes back as, with each sentence in «brackets»."""

    def translate(name, content=None, column=None):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        document, output = open_document(tmp_path / name, "ko", column), io.BytesIO()
        document.write(iter(scripted().translate(document.texts())), "vi", output)
        return output.getvalue()

    return translate
