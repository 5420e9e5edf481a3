import math
import subprocess
import sys
from collections import Counter
from random import Random

import numpy as np
import pytest

from kovi import analyze, normalize, restore
from kovi.config.system import SubwordSettings, System
from kovi.encoding.analysed import AnalysedSplit, Chunk, write_analysed
from kovi.encoding.marks import mark
from kovi.encoding.sampling import segmenter
from kovi.encoding.subwords import Subwords
from kovi.encoding.vocabulary import TokenType, Vocabulary
from kovi.errors import KoviError
from kovi.text.analysis import analyze_lines
from kovi.training.batches import SideEncoder

SAMPLINGS = [SubwordSettings(alpha=0.2), SubwordSettings(alpha=0.1, nbest=64)]


@pytest.fixture(scope="module")
def sentences(starter_pairs):
    return analyze_lines([normalize(ko, "ko") for ko, _ in starter_pairs[::15]], "ko")


@pytest.fixture(scope="module")
def counts(sentences):
    return Counter(mark(token) for tokens in sentences for token in tokens)


@pytest.fixture(scope="module")
def subwords(counts):
    return Subwords.train(counts, SubwordSettings(vocab_size=1500))


@pytest.mark.parametrize("algorithm", ["unigram", "bpe"])
@pytest.mark.parametrize(
    "text", ["ㅋㅋㅋ", "ㄱㅏ", "m² …", "배가 아팠다.", "2024. 3. 5. ▁회의 뷁😀"]
)
def test_piece_ids_alone_restore_the_text(counts, algorithm, text):
    vocabulary = Vocabulary(Subwords.train(counts, SubwordSettings(algorithm=algorithm)), {})
    (rows,) = vocabulary.encode(analyze(text, "ko"))
    assert restore(vocabulary.decode(rows[:, 0].tolist()), "ko") == text


def test_the_commonest_tokens_are_single_pieces(counts, subwords):
    assert [text for text, _ in counts.most_common(100) if len(subwords.best(text)) > 1] == []


@pytest.mark.parametrize("text", ["▁<s>", "▁</s>", "▁<0x41>", "▁<unk>"])
def test_text_may_look_like_a_special_piece(counts, text):
    subwords = Subwords.train(counts + Counter({text: 50, f"‿{text[1:]}": 50}), SubwordSettings())
    assert subwords.join(subwords.best(text)) == text


def test_a_corpus_that_repeats_nothing_is_spelt_out():
    subwords = Subwords.train(Counter(["▁가나", "▁다"]), SubwordSettings())
    assert subwords.join(subwords.best("▁다가")) == "▁다가"


def test_a_vocabulary_shrinks_to_fit_or_names_its_minimum(counts):
    assert len(Subwords.train(counts, SubwordSettings(vocab_size=32_000))) < 32_000
    with pytest.raises(KoviError, match=r"at least (\d+)") as error:
        Subwords.train(counts, SubwordSettings(vocab_size=500))
    minimum = int(str(error.value).split()[-1])
    assert len(Subwords.train(counts, SubwordSettings(vocab_size=minimum))) == minimum


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_samples_follow_the_papers_distribution(subwords, sampling):
    tokens = sorted((piece for piece in subwords.pieces if piece[0] == "▁"), key=len)[-2:]
    cuts = subwords.nbest("".join(tokens), sampling.nbest or 512)
    assert 4 < len(cuts) < 512
    weights = [
        math.exp(sampling.alpha * sum(subwords.log_probabilities[p] for p in c)) for c in cuts
    ]
    sample, random = segmenter(subwords, sampling), Random(0)
    drawn = Counter(tuple(sample(tokens, random)) for _ in range(5000))
    assert drawn.keys() <= set(map(tuple, cuts))
    for cut, weight in zip(cuts, weights, strict=True):
        assert drawn[tuple(cut)] / 5000 == pytest.approx(weight / sum(weights), abs=0.02)


def test_only_frequent_senses_with_a_rival_are_embedded(subwords):
    seen = {
        ("▁배", "01"): 9,
        ("‿배", "02"): 5,
        ("▁배", "03"): 4,
        ("▁친구", "02"): 9,
        ("▁나", ""): 9,
    }
    counts = [(TokenType(text, sense, "NNG"), count) for (text, sense), count in seen.items()]
    system = System(variant="morp-wsd", direction="ko-vi")
    vocabulary = Vocabulary.build(subwords, counts, system, "source")
    assert vocabulary.factors == {"sense": ["", "배_01", "배_02"]}


@pytest.mark.parametrize("sampling", SAMPLINGS)
@pytest.mark.parametrize(("direction", "side"), [("ko-vi", "source"), ("vi-ko", "target")])
def test_factors_stay_in_step_with_sampled_pieces(
    tmp_path, sentences, subwords, sampling, direction, side
):
    sentences = [*sentences[:80], analyze("뷁😀 배를 먹고 배를 탔다", "ko")]
    write_analysed(tmp_path, [("train", [Chunk.of(sentences[:30]), Chunk.of(sentences[30:])])])
    text = AnalysedSplit(tmp_path, "train")
    system = System(variant="morp-wsd-pos", direction=direction, model={"min_sense_count": 1})
    vocabulary = Vocabulary.build(subwords, text.counts(), system, side)
    encoder, order = SideEncoder(text, vocabulary, sampling), np.arange(len(text))[::-1]
    rows, starts, _ = encoder.encode(order, Random(0))
    assert len(rows) != len(encoder.encode(order, Random(1)).rows)
    assert rows[:, 1:].any(axis=0).all()

    for tokens, sentence in zip(sentences[::-1], np.split(rows, starts[1:]), strict=True):
        cuts = np.flatnonzero(subwords.starts_token[sentence[:, 0]])[1:]
        for token, pieces in zip(tokens, np.split(sentence[:-1], cuts), strict=True):
            assert subwords.join(pieces[:, 0]) == mark(token)
            assert (pieces[:, 1:] == vocabulary.factor_ids([TokenType.of(token)])).all()


def test_samples_repeat_across_processes(tmp_path, subwords, counts):
    (tmp_path / "model").write_bytes(subwords.model)
    code = f"""
import pathlib, random
from kovi.config.system import SubwordSettings
from kovi.encoding.sampling import segmenter
from kovi.encoding.subwords import Subwords
subwords = Subwords(pathlib.Path({str(tmp_path / "model")!r}).read_bytes())
for nbest in (None, 64):
    sample = segmenter(subwords, SubwordSettings(alpha=0.1, nbest=nbest))
    print(sample({list(counts)[:100]!r}, random.Random(1)))
"""
    first, second = (subprocess.check_output([sys.executable, "-c", code]) for _ in range(2))
    assert first == second


def test_a_model_holds_no_path_of_the_machine_that_made_it(counts, tmp_path, monkeypatch):
    (home := tmp_path / "사용자").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(home))
    model = Subwords.train(counts, SubwordSettings(vocab_size=1500)).model
    assert str(home).encode() not in model
