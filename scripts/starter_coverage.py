"""The size of the starter corpus, and how much of the basic vocabulary it covers.

WORDS is the National Institute of Korean Language's 2003 list of learners' words, as a TSV with
the word in its second column and the grade in its fifth.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from kovi.files import bundled, read_lines
from kovi.text.korean import morphemes
from kovi.text.tokens import Token

PREDICATES = ("VV", "VA", "VX", "VC", "XSV", "XSA")


def headwords(line: str, tokens: list[Token]) -> Iterator[str]:
    """Each run of morphemes within a word, as a dictionary would list it: 공부, 공부하다."""
    for first, head in enumerate(tokens):
        for last in tokens[first : first + 4]:
            if last is not head and last.space:
                break
            if last.pos.startswith(PREDICATES):
                yield f"{line[head.start : last.start]}{last.form}다"
            else:
                yield line[head.start : last.end]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", type=Path, metavar="WORDS")
    parser.add_argument("--missing", action="store_true", help="list the words not covered")
    arguments = parser.parse_args()

    files = sorted(bundled("corpus").glob("starter/*.tsv"))
    lines = [line.split("\t")[0] for file in files for line in read_lines(file)]
    forms = {form for line in lines for form in re.findall("[가-힣]+", line)}
    print(f"{len(lines):,} pairs, {len(forms):,} distinct Korean word forms")

    found = {
        word for pair in zip(lines, morphemes(lines), strict=True) for word in headwords(*pair)
    }
    rows = [line.split("\t") for line in read_lines(arguments.words)]
    for grade in "ABC":
        words = [row[1].rstrip("0123456789") for row in rows if row[4] == grade]
        missing = [word for word in words if word not in found]
        print(f"grade {grade}: {1 - len(missing) / len(words):.1%} of {len(words):,}")
        if arguments.missing:
            print(*missing)


if __name__ == "__main__":
    main()
