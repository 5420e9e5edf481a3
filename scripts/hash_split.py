"""Write the hashes by which `part: dev` and `part: test` find the benchmark's lines in KRDict."""

import argparse
from pathlib import Path

from kovi.bitext.readers.dictionary import SPLIT_HASHES, definition_hash
from kovi.bitext.sources import read_source
from kovi.config.sources import Source
from kovi.files import write_text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds krdict/{dev,test}.tsv")
    folder = parser.parse_args().data / "krdict"
    lines = (
        f"{definition_hash(pair.ko)}\t{part}\n"
        for part in ("dev", "test")
        for pair in read_source(Source(path=folder / f"{part}.tsv"))
    )
    write_text(SPLIT_HASHES, "".join(lines))


if __name__ == "__main__":
    main()
