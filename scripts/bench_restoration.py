"""How exactly text comes back from its analysis, and from a model's piece ids alone.

CONFIG is a prepared experiment, whose subwords are used. PAIRS is Korean TAB Vietnamese.
"""

import argparse
from itertools import product
from pathlib import Path

from peers import bleu, read_pairs

from kovi.config.experiment import load_experiment
from kovi.config.names import SIDES
from kovi.encoding.subwords import Subwords
from kovi.encoding.vocabulary import Vocabulary
from kovi.pipeline.layout import Layout
from kovi.text.analysis import analyze_lines, restore


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", type=Path, metavar="CONFIG")
    parser.add_argument("pairs", type=Path, metavar="PAIRS")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()

    experiment = load_experiment(arguments.config, arguments.set)
    pairs = read_pairs(arguments.pairs)
    for system, side in product({s.variant: s for s in experiment.systems()}.values(), SIDES):
        lang, variant = system.direction.language(side), system.variant
        lines, subwords = pairs[lang], Layout(experiment).subwords(system, side)
        vocabulary = Vocabulary(Subwords(subwords.read_bytes()), {})
        sentences = analyze_lines(lines, lang, variant)
        exact = sum(restore(t, lang) == line for t, line in zip(sentences, lines, strict=True))
        pieces = [vocabulary.encode(tokens)[0][:, 0].tolist() for tokens in sentences]
        score = bleu([restore(vocabulary.decode(ids), lang) for ids in pieces], lines, lang)
        print(f"{variant} {lang}: {exact / len(lines):.2%} exact; from ids, BLEU {score:.2f}")


if __name__ == "__main__":
    main()
