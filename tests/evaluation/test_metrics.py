from pathlib import Path

import pytest
from sacrebleu.metrics import BLEU, CHRF, TER

from kovi.errors import KoviError
from kovi.evaluation.metrics import count, metrics_for, scores


def score(key, lang, hypotheses, references):
    metric = metrics_for(lang)[key]
    return scores(metric, count(metric, references, [hypotheses]))[0]


@pytest.mark.parametrize("lang", ["ko", "vi"])
def test_scores_and_signatures_are_sacrebleus(lang, sentences, corrupt):
    references = sentences[lang]
    hypotheses = ["", *corrupt(references, 0.2)[1:]]
    theirs = {"bleu": BLEU(trg_lang=lang), "chrf": CHRF(word_order=2), "ter": TER()}
    for key, metric in theirs.items():
        expected = metric.corpus_score(hypotheses, [references]).score
        assert score(key, lang, hypotheses, references) == pytest.approx(expected)
        assert metrics_for(lang)[key].signature == str(metric.get_signature())


@pytest.mark.parametrize(
    ("hypotheses", "references", "expected"),
    [
        (["abdc"], ["abcd"], 25),
        (["ca"], ["abc"], 100),  # the unrestricted distance would be 2
        (["간다"], ["갈다"], 50),  # characters, not bytes or jamo
        (["", "abcdefgh"], ["ab", "abcdefgh"], 20),  # a ratio of sums
    ],
)
def test_dlratio(hypotheses, references, expected):
    assert score("dlratio", "ko", hypotheses, references) == expected


def test_too_few_hypotheses_are_refused():
    with pytest.raises(KoviError, match="10 translations for 1,000 references"):
        score("bleu", "vi", ["tôi đi học mỗi ngày"] * 10, ["tôi đi học mỗi ngày"] * 1000)


def test_an_empty_corpus_is_refused():
    with pytest.raises(KoviError, match="no references"):
        score("bleu", "vi", [], [])


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="counts Linux's memory maps")
def test_repeated_korean_scoring_keeps_no_more_memory_maps():
    def maps_after(calls):
        for _ in range(calls):
            score("bleu", "ko", ["학교에 갔다"], ["학교에 갔다"])
        return Path("/proc/self/maps").read_text().count("\n")

    before = maps_after(1)
    assert maps_after(300) - before < 20
