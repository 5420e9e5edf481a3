import json
import re
import shutil
from functools import partial
from random import Random

import pytest
import torch

from kovi import normalize
from kovi.config.system import DecodingSettings
from kovi.errors import KoviError
from kovi.translation.engines import CTranslate2Engine, TorchEngine
from kovi.translation.export import export
from kovi.translation.model import Model


def folder(run, direction):
    return run.output / "models" / f"morp-wsd-pos.{direction}"


def test_translating_leaves_torch_its_threads(tiny_run, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    model = Model.load(folder(tiny_run, "ko-vi"))
    model.translate(model.analyze(["비가 옵니다."]))
    assert torch.get_num_threads() == 2


@pytest.mark.parametrize(("direction", "column"), [("ko-vi", 0), ("vi-ko", 1)])
@pytest.mark.parametrize("beam_size", [1, 4])
def test_the_exported_model_equals_the_torch_one(
    tiny_run, starter_pairs, tmp_path, direction, column, beam_size
):
    model = Model.load(folder(tiny_run, direction))
    lines = [normalize(pair[column], direction[:2]) for pair in starter_pairs[::300]]
    sources = [model.folder.source.encode(tokens)[0] for tokens in model.analyze(lines)]
    export(model.folder.network(), tmp_path / "export", quantization="float32")
    decoding = DecodingSettings(beam_size=beam_size)
    exported = list(CTranslate2Engine(tmp_path / "export").search(sources, decoding))
    original = TorchEngine(model.folder.network()).search(sources, decoding)
    assert [beam[0][0] for beam in exported] == [beam[0][0] for beam in original]
    assert [b[0][1] for b in exported] == pytest.approx([b[0][1] for b in original], abs=1e-4)


def test_more_segmentations_never_score_worse(tiny_run, starter_pairs):
    model = Model.load(folder(tiny_run, "ko-vi"))
    sentences = model.analyze([normalize(ko, "ko") for ko, _ in starter_pairs[::300]])
    one, many = (
        [found[0].score for found in model.translate(sentences, DecodingSettings(segmentations=n))]
        for n in (1, 8)
    )
    assert all(after >= before - 0.01 for before, after in zip(one, many, strict=True))
    assert sum(many) > sum(one)


@pytest.mark.parametrize("direction", ["ko-vi", "vi-ko"])
def test_no_output_shows_marks_or_loose_jamo(tiny_run, direction):
    model, random = Model.load(folder(tiny_run, direction)), Random(0)
    subwords = model.folder.target.subwords
    pieces = [piece for piece in range(len(subwords)) if subwords.is_text(piece)]
    for _ in range(500):
        assert not re.search("[\u1100-\u11ff▁‿⁀▂␛_|]", model.restore(random.choices(pieces, k=12)))


def test_a_damaged_or_newer_folder_is_refused(tiny_run, tmp_path):
    copy = shutil.copytree(folder(tiny_run, "ko-vi"), tmp_path / "model")
    (copy / "source.spm").write_bytes(b"cut")
    with pytest.raises(KoviError, match=r"source\.spm is damaged"):
        Model.load(copy)
    (copy / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(KoviError, match="newer kovi"):
        Model.load(copy)
