import json
import shutil

import lxml.html
import pytest

from kovi.config.experiment import load_experiment
from kovi.errors import KoviError
from kovi.evaluation.outputs import read_outputs
from kovi.evaluation.significance import compare
from kovi.pipeline.evaluate import evaluate
from kovi.pipeline.train import train

MODEL = "morp-wsd-pos.ko-vi"


@pytest.fixture
def experiment(tiny_run, tmp_path):
    """Loads a copy of the trained experiment, with some settings changed."""
    folder = shutil.copytree(tiny_run.output.parent, tmp_path / "copy")
    return lambda *changes: load_experiment(folder / "config.yaml", ["directions=ko-vi", *changes])


def test_tables_translations_and_report(experiment, capsys):
    both = experiment("directions=[ko-vi, vi-ko]", "note=Only the mechanics.")
    evaluate(both)
    printed, results = capsys.readouterr().out, both.output / "results"
    assert printed.index("ko-vi, test") < printed.index("vi-ko, test") < printed.index("Only the")
    assert "Only the mechanics." in (results / "report.html").read_text("utf-8")

    saved = results / "translations" / "test"
    systems = json.loads((results / "scores.json").read_bytes())["systems"]
    for system, target in zip(systems, ["vi", "ko"], strict=True):
        output = saved / f"{system['runs'][0]['model']}.txt"
        lang, references, outputs = read_outputs([output], saved / f"reference.{target}.txt", None)
        (rescored,) = compare(lang, references, [outputs])
        assert (lang, system["lines"], system["steps"]) == (target, 20, 60)
        assert all(system[key] == found.score for key, found in rescored.items())
        assert f"{system['dlratio']:.2f}" in printed


def test_only_what_has_changed_is_translated_again(experiment, capsys):
    def translates(*changes):
        evaluate(experiment(*changes))
        return "Translating" in capsys.readouterr().err

    assert translates()
    assert not translates()
    output = experiment().output / "results" / "translations" / "test" / f"{MODEL}.txt"
    translation = output.read_bytes()
    output.write_text("edited\n" * 20)
    assert translates()
    assert output.read_bytes() == translation
    assert translates("decoding.beam_size=1")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("seeds=[1, 2]", f"{MODEL}.seed2 is not trained yet"),
        ("training.steps=61", "trained on other data or settings"),
        ("corpus.seed=2", "run `kovi prepare`"),
    ],
)
def test_a_missing_or_stale_model_is_refused(experiment, change, message):
    with pytest.raises(KoviError, match=message):
        evaluate(experiment(change))
    assert not (experiment().output / "results" / "scores.json").exists()


def test_an_rnn_gets_an_attention_map(experiment):
    rnn = experiment("grid={model.architecture: rnn}", "training.steps=3")
    train(rnn, rnn.systems())
    evaluate(rnn)
    page = lxml.html.fromstring((rnn.output / "results" / "report.html").read_text("utf-8"))
    (table,) = page.find_class("attention")
    rows = table.xpath("tr")
    assert rows
    for row in rows:
        assert len(row) == len(table.xpath("thead/tr/th"))
        assert sum(map(float, row.xpath("td/@title"))) == pytest.approx(1, abs=0.15)
