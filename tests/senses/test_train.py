import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from kovi.cli.senses import app
from kovi.errors import KoviError
from kovi.senses.classifier import estimate_shares
from kovi.senses.corpus import Corpus, analyse, is_held_out, sample_text, training_texts
from kovi.senses.encoder import Network
from kovi.senses.evaluate import dictionary_cases, score, utagger_cases
from kovi.senses.inventory import build_inventory
from kovi.senses.train import train_tagger
from kovi.text.korean import morphemes
from kovi.text.senses import SenseTagger

UTAGGER = [
    "배__03/NNG+를/JKO 씻/VV+어/EC 먹__02/VV+었/EP+다/EF+./SF",  # a training example, so not scored
    "부두에서 배를 탔다.\t부두/NNG+에서/JKB 배__02/NNG+를/JKO 타__02/VV+았/EP+다/EF+./SF",
    "배__03/NNG+를/JKO 깎/VV+았/EP+다/EF+./SF",
    "배__01/NNG+가/JKS 아프/VA+다/EF+./SF",
]


@pytest.fixture(scope="module")
def tagger(entries):
    return train_tagger(entries, steps=5)


@pytest.mark.parametrize(
    ("sentence", "form", "code"),
    [
        ("부두에서 큰 배를 탄다.", "배", "02"),
        ("형은 배를 깎아 먹는다.", "배", "03"),
        ("먼저 사과해라.", "사과", "08"),
        ("농장에서 말을 기른다.", "말", "k1"),
        ("학교가 멀다.", "학교", ""),
    ],
)
def test_it_learns_to_tag_new_sentences(tagger, sentence, form, code):
    [tokens] = tagger.tag(morphemes([sentence]))
    assert [token.sense for token in tokens if token.form == form] == [code]


def test_a_saved_tagger_tags_alike(tagger, tmp_path):
    tagger.save(tmp_path / "tagger.npz")
    sentences = morphemes(["배를 타고 가며 사과를 먹었다."])
    assert SenseTagger.load(tmp_path / "tagger.npz").tag(sentences) == tagger.tag(sentences)


def test_running_text_is_the_korean_of_any_column(tmp_path):
    (tmp_path / "pairs.tsv").write_text("Đi.\t가요.\n\n와요.\n", "utf-8")
    assert sample_text(tmp_path / "pairs.tsv") == ["가요.", "와요."]
    (tmp_path / "pairs.tsv").write_text("Đi.\n", "utf-8")
    with pytest.raises(KoviError, match="no Korean"):
        sample_text(tmp_path / "pairs.tsv")


def test_held_out_sentences_reach_training_by_no_road(entries):
    held_out = [x.text for e in entries for x in e.senses[0].examples if is_held_out(x)]
    texts = training_texts(entries, [*held_out, "새 문장이다."])
    assert held_out
    assert "새 문장이다." in texts
    assert not set(held_out) & set(texts)
    scored = {tuple(case.sentence) for case in dictionary_cases(entries)}
    assert scored <= set(analyse(held_out).values())


def test_the_exported_encoder_equals_the_trained_network(entries):
    analyses = analyse(training_texts(entries, []))
    corpus = Corpus(analyses, build_inventory(entries, analyses))
    network, positions = Network(corpus), np.flatnonzero(corpus.stream.words)
    torch.manual_seed(0)
    with torch.no_grad():
        network.cue_bias += torch.randn_like(network.cue_bias)
        expected = network(*map(torch.tensor, corpus.vocabulary.windows(corpus.stream, positions)))
    errors = network.export().encode(corpus.stream, positions) - expected.numpy()
    assert np.linalg.norm(errors, axis=1).max() < 0.2  # quantisation, on vectors of length 1


def test_shares_are_recovered_from_unlabelled_evidence():
    says_first = np.arange(1000) < 900 * 0.8 + 100 * 0.2  # nine to one, seen through 20% noise
    likelihood = np.where(says_first[:, None], [0.8, 0.2], [0.2, 0.8])
    shares, _ = estimate_shares(likelihood, np.array([0.5, 0.5]), trust=1)
    assert shares == pytest.approx([0.9, 0.1], abs=0.02)


def test_agreement_counts_only_homographs(tagger, entries):
    result = score(tagger, utagger_cases(entries, UTAGGER))
    assert (result.cases, result.accuracy, result.baseline) == pytest.approx((3, 2 / 3, 1 / 3))


def test_a_dictionary_without_homographs_is_refused(entries):
    with pytest.raises(KoviError, match="no homographs"):
        train_tagger(entries[-2:], steps=1)


def test_the_commands_train_and_score(entries, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "entries.jsonl": [entry.model_dump_json() for entry in entries],
        "pairs.tsv": ["배를 탔다.\tĐã lên tàu."],
        "utagger.txt": UTAGGER,
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    trained = CliRunner().invoke(app, "train entries.jsonl pairs.tsv -o my.npz --steps 2")
    assert trained.exit_code == 0
    scored = CliRunner().invoke(app, "eval entries.jsonl --model my.npz --utagger utagger.txt")
    [agreement] = [line for line in scored.stdout.splitlines() if "UTagger" in line]
    assert agreement.split()[3:6] == ["3", "66.7%", "33.3%"]
