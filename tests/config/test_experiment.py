from pathlib import Path

import pytest

from kovi.config.experiment import load_experiment
from kovi.errors import KoviError
from kovi.files import bundled

MINIMAL = "corpus: {train: pairs.tsv}\n"


@pytest.fixture
def load(tmp_path):
    def load(text, *overrides):
        (tmp_path / "my.yaml").write_text(text)
        return load_experiment(tmp_path / "my.yaml", overrides)

    return load


@pytest.mark.parametrize("path", sorted(bundled("configs").rglob("*.yaml")), ids=lambda p: p.name)
def test_shipped_configs_load(path):
    assert load_experiment(path).systems()


def test_paths_follow_the_file_and_overrides_the_working_folder(load, tmp_path):
    experiment = load(MINIMAL + "data: texts")
    assert experiment.corpus.train[0].path == tmp_path / "texts" / "pairs.tsv"
    assert experiment.output == tmp_path / "runs" / "my"
    assert load(MINIMAL, "data=here").corpus.train[0].path == Path.cwd() / "here" / "pairs.tsv"


def test_grid_and_seeds(load):
    grid = "grid: [{subwords.algorithm: bpe}, {subwords.alpha: [0.1, 0.2], direction: vi-ko}]"
    systems = load(MINIMAL + grid, "variants=morp", "directions=ko-vi", "seeds=[1, 2]").systems()
    assert [system.name for system in systems[::2]] == [
        "morp.ko-vi.algorithm=bpe",
        "morp.vi-ko.alpha=0.1",
        "morp.vi-ko.alpha=0.2",
    ]
    assert (systems[-1].name, systems[-1].subwords.alpha) == ("morp.vi-ko.alpha=0.2.seed2", 0.2)


@pytest.mark.parametrize(
    ("text", "overrides", "message"),
    [
        (MINIMAL + "training: {epoch: 3}", [], "training: unknown key 'epoch'.*'epochs'"),
        (MINIMAL, ["modle.width=8"], "unknown key 'modle'.*'model'"),
        (MINIMAL, ["model.width=30"], "multiple of heads"),
        (MINIMAL, ["variants=wsd"], "variants.0: Input should be 'baseline'"),
        (MINIMAL, ["epochs"], "key=value"),
        (MINIMAL + "grid: {subwords.alfa: [1]}", [], "unknown key 'alfa'.*'alpha'"),
        (MINIMAL + "model: [\n", [], "line 3: not valid YAML"),
        (MINIMAL + "model: {width: 8}\nmodel: {heads: 2}", [], "line 3: .*'model' is given twice"),
        ("corpus: pairs.tsv", [], "corpus: should hold `key: value` lines"),
        ("", [], "is not a config"),
        ("variants: morp", [], "corpus: Field required"),
    ],
)
def test_faults_name_their_cause(load, text, overrides, message):
    with pytest.raises(KoviError, match=message):
        load(text, *overrides).systems()
