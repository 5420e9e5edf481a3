import csv
import json
from statistics import fmean, stdev

import pytest

from kovi.evaluation.tables import write_tables


def test_every_format_holds_the_same_figures(comparison, tmp_path):
    write_tables(tmp_path, [comparison], "100% <b>small</b>\nsecond line")
    files = {path.suffix: path.read_text("utf-8") for path in tmp_path.glob("scores.*")}

    baseline, better = json.loads(files[".json"])["systems"]
    seeds = [run["bleu"] for run in better["runs"]]
    assert [run["model"] for run in better["runs"]] == [
        "morp-wsd-pos.ko-vi",
        "morp-wsd-pos.ko-vi.seed2",
    ]
    assert (better["bleu"], better["bleu_sd"]) == pytest.approx((fmean(seeds), stdev(seeds)))
    assert better["bleu_delta"] == pytest.approx(better["bleu"] - baseline["bleu"])

    _, row = csv.DictReader(files[".csv"].splitlines())
    assert (row["system"], row["runs"]) == ("morp-wsd-pos", "2")
    assert float(row["ter"]) == pytest.approx(better["ter"], abs=1e-4)
    assert f"| morp-wsd-pos | {better['bleu']:.2f} ± " in files[".md"]
    assert rf"morp-wsd-pos & {better['bleu']:.2f} $\pm$ " in files[".tex"]

    assert "<b>" not in files[".md"]
    assert r"my\_test" in files[".tex"]
    assert "\n% second line\n" in files[".tex"]
