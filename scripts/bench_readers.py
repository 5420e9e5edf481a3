"""Pairs read per second in each format, on the benchmark corpus's training set."""

import argparse
import csv
import gzip
import json
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import openpyxl

from kovi.bitext.sources import read_source
from kovi.config.sources import Source
from kovi.console import print_table
from kovi.files import write_text


def copies(tsv: Path, pairs: list[tuple[str, str]], folder: Path) -> Iterator[tuple[str, Source]]:
    yield "TSV", Source(path=tsv)

    (folder / "a.tsv.gz").write_bytes(gzip.compress(tsv.read_bytes(), compresslevel=1))
    yield "TSV in gz", Source(path=folder / "a.tsv.gz")

    for name, lines in zip(("a.ko", "a.vi"), zip(*pairs, strict=True), strict=True):
        write_text(folder / name, "\n".join(lines))
    yield "line-parallel", Source(ko=folder / "a.ko", vi=folder / "a.vi")

    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(pairs)
    yield "CSV", Source(path=folder / "a.csv")

    records = (json.dumps({"ko": ko, "vi": vi}, ensure_ascii=False) for ko, vi in pairs)
    write_text(folder / "a.jsonl", "\n".join(records))
    yield "JSON Lines", Source(path=folder / "a.jsonl")

    unit = '<tu><tuv xml:lang="ko"><seg>{}</seg></tuv><tuv xml:lang="vi"><seg>{}</seg></tuv></tu>'
    units = "\n".join(unit.format(*map(escape, pair)) for pair in pairs)
    write_text(folder / "a.tmx", f"<tmx><body>{units}</body></tmx>")
    yield "TMX", Source(path=folder / "a.tmx")

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for pair in pairs:
        sheet.append(pair)
    book.save(folder / "a.xlsx")
    yield "xlsx", Source(path=folder / "a.xlsx")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds krdict/train.tsv")
    tsv = parser.parse_args().data / "krdict" / "train.tsv"
    pairs = [pair[:2] for pair in read_source(Source(path=tsv))]
    rows = []
    with TemporaryDirectory() as folder:
        for name, source in copies(tsv, pairs, Path(folder)):
            start = time.process_time()
            found = [pair[:2] for pair in read_source(source)]
            seconds = time.process_time() - start
            rows.append([name, int(len(found) / seconds), "yes" if found == pairs else "no"])
    print_table("Reading", ["format", "pairs per CPU-second", "same pairs"], rows)


if __name__ == "__main__":
    main()
