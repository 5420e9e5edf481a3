import json
import re
import shutil
from functools import partial
from random import Random

import pytest
import torch

from kovi import normalize
from kovi.config.system import DecodingSettings, ModelSettings
from kovi.errors import KoviError
from kovi.nn.architectures import build_network
from kovi.translation.engines import CTranslate2Engine, TorchEngine
from kovi.translation.export import export
from kovi.translation.folder import ModelFolder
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


def test_sinusoidal_positions_are_exported_too(tmp_path):
    torch.manual_seed(0)
    network = build_network(ModelSettings(width=32, positions="sinusoidal"), [30], [30]).eval()
    for parameter in network.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    export(network, tmp_path / "export", quantization="float32")
    engines = CTranslate2Engine(tmp_path / "export"), TorchEngine(network)
    source, greedy = torch.arange(9, 2, -1)[:, None].numpy(), DecodingSettings(beam_size=1)
    [[exported]], [[original]] = (engine.search([source], greedy) for engine in engines)
    assert exported == (original[0], pytest.approx(original[1], abs=1e-4))


def test_a_compact_copy_gives_back_its_weights_within_int8_rounding(tiny_run, tmp_path):
    whole = ModelFolder.open(folder(tiny_run, "ko-vi"))
    whole.copy_compactly(tmp_path / "compact")
    compact = ModelFolder.open(tmp_path / "compact")
    assert {"weights.safetensors", "senses"}.isdisjoint(
        file.name for file in compact.path.iterdir()
    )
    assert compact.sense_model.read_bytes() == whole.sense_model.read_bytes()
    restored = compact.network().state_dict()
    for name, weight in whole.network().state_dict().items():
        if not name.startswith("factor_heads"):
            assert (restored[name] - weight).abs().max() <= weight.abs().max() / 253, name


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


@pytest.mark.parametrize(
    "name", ["weights.safetensors", "ctranslate2/model.bin", "source.spm", "senses"]
)
def test_one_changed_bit_is_refused(tiny_run, tmp_path, name):
    copy = shutil.copytree(folder(tiny_run, "ko-vi"), tmp_path / "model")
    content = bytearray((copy / name).read_bytes())
    content[len(content) // 2] ^= 1
    (copy / name).write_bytes(content)
    with pytest.raises(KoviError, match=f"{name} is damaged"):
        ModelFolder.open(copy).network()


def test_a_damaged_or_newer_folder_is_refused(tiny_run, tmp_path):
    copy = shutil.copytree(folder(tiny_run, "ko-vi"), tmp_path / "model")
    (copy / "source.spm").write_bytes(b"cut")
    with pytest.raises(KoviError, match=r"source\.spm is damaged"):
        Model.load(copy)
    (copy / "model.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(KoviError, match="newer kovi"):
        Model.load(copy)
