import json

import pytest

from kovi.errors import KoviError

LAYOUTS = {
    "records": lambda pairs: [{"n": 1, "tgt": vi, "src": ko} for ko, vi in pairs],
    "nested": lambda pairs: [{"translation": {"ko": ko, "vi": vi}} for ko, vi in pairs],
    "rows": lambda pairs: [["ko", "vi"], *pairs],
    "wrapped": lambda pairs: {"name": "모음", "data": [{"a": ko, "b": vi} for ko, vi in pairs]},
    "columns": lambda pairs: {"ko": [ko for ko, _ in pairs], "vi": [vi for _, vi in pairs]},
    "mapping": dict,
    "by id": lambda pairs: {n: {"ko": ko, "vi": vi} for n, (ko, vi) in enumerate(pairs)},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("indent", [None, 1])
def test_json_layouts(read, write, pairs, layout, indent):
    assert read(write("a.json", json.dumps(LAYOUTS[layout](pairs), indent=indent))) == pairs


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_json_lines(read, write, name):
    text = '{"ko": "가\u2028나", "vi": "à"}\n\n{"vi": "đ", "ko": null}\n{"vi": "ê", "ko": "다"}\n'
    assert read(write(name, text)) == [("가\u2028나", "à"), ("", "đ"), ("다", "ê")]


def test_fields_are_dotted_keys(read, write):
    path = write("a.jsonl", '{"ko": "물", "vi": {"mt": "thủy", "human": "nước"}}')
    with pytest.raises(KoviError, match=r"'vi\.mt' and 'vi\.human' are each Vietnamese"):
        read(path)
    assert read(path, fields={"vi": "vi.human"}) == [("물", "nước")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"ko": "가", "vi": "à"}\n\n{"ko": "나",\n', "line 3: bad JSON"),
        ('{"ko": "가", "vi"}\n{"ko": "나", "vi": "à"}', "line 1: bad JSON"),
        ("[" * 100_000, "too deep"),
        ("7", "no column"),
    ],
    ids=range(4),
)
def test_faults_are_named(read, write, text, message):
    with pytest.raises(KoviError, match=message):
        read(write("a.jsonl", text))
