"""JSON and JSON Lines, read as a table whose columns are the keys."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from kovi.bitext.pair import Pair
from kovi.bitext.readers.columns import table_pairs
from kovi.bitext.readers.inputs import Input
from kovi.bitext.tables import is_pair
from kovi.config.sources import Fields
from kovi.errors import KoviError

_SAMPLE_RECORDS = 500
_DECODER = json.JSONDecoder(strict=False)


def read_json(file: Input, fields: Fields) -> Iterator[Pair]:
    """Either extension is used for either layout, so the content decides."""
    records = _records(file)
    head = [(number, _flat(record)) for number, record in islice(records, _SAMPLE_RECORDS)]
    keys = list(dict.fromkeys(key for _, record in head for key in record))
    flat = chain(head, ((number, _flat(record)) for number, record in records))
    rows = ((number, [record.get(key, "") for key in keys]) for number, record in flat)
    # Rows that are lists have no keys, but the first of them may be a header.
    yield from table_pairs(str(file), rows, fields, [] if all(map(str.isdigit, keys)) else keys)


def _records(file: Input) -> Iterator[tuple[int, Any]]:
    """Each record with its line or, in a file that is one value, its place in the list."""
    if not _has_a_value_per_line(file):
        text = file.text()
        return enumerate(_collection(_parse(text, file, 1)) if text.strip() else [], start=1)
    lines = enumerate(file.lines(), start=1)
    return ((number, _parse(line, file, number)) for number, line in lines if line.strip())


def _has_a_value_per_line(file: Input) -> bool:
    try:
        first, _ = islice(filter(str.strip, file.lines()), 2)
        _parse(first, file, 1)
    except (ValueError, KoviError):  # One line only, a very long one, or part of a value.
        return False
    return True


def _parse(text: str, file: Input, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise KoviError(f"{file}, line {line + error.lineno - 1}: bad JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise KoviError(f"{file}, line {line}: bad JSON: a value is too deep or long") from None


def _collection(value: Any) -> Iterable[Any]:
    """The records of a list, of lists under keys, of one list per language, or of a mapping."""
    if not isinstance(value, dict):
        is_row = not isinstance(value, list) or all(isinstance(item, str) for item in value)
        return [value] if is_row else value
    lists = {key: item for key, item in value.items() if item and isinstance(item, list)}
    if tables := [item for item in lists.values() if isinstance(item[0], dict | list)]:
        return chain.from_iterable(tables)
    if len(lists) > 1 and len(set(map(len, lists.values()))) == 1:
        return (dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))
    if len(value) > 1 and all(isinstance(item, dict) for item in value.values()):
        return value.values()
    entries = [[key, item] for key, item in value.items() if isinstance(item, str)]
    return entries if 2 * sum(map(is_pair, entries)) > len(value) else [value]


def _flat(record: Any) -> dict[str, str]:
    """The texts in a record, under dotted keys such as `translation.ko`."""
    texts, pending = {}, [("", record)]
    for prefix, value in pending:
        if isinstance(value, dict | list):
            items = value.items() if isinstance(value, dict) else enumerate(value, start=1)
            pending += [(f"{prefix}{key}.", item) for key, item in items]
        elif value is not None:
            texts[prefix[:-1]] = str(value)
    return texts
