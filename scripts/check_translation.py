"""The quality figures of docs/translating.md: checks, int8, glossary, and the unsure threshold.

Pass dev sets of pairs, the one from the model's own domain first. TERMS is a large dictionary,
from which a glossary is drawn.
"""

import argparse
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import peers
from sacrebleu import CHRF
from sklearn.metrics import roc_auc_score, roc_curve

from kovi import Translator
from kovi.translation.engines import CTranslate2Engine
from kovi.translation.export import export
from kovi.translation.glossary import Glossary
from kovi.translation.lookup import find_models
from kovi.translation.model import Model
from kovi.translation.spans import find_spans
from kovi.translation.translator import UNSURE_BELOW

GLOSSARY_TERMS = 300
FALSE_ALARMS = 0.1
Pairs = dict[str, list[str]]


def bleu(translator: Translator, outputs: list[str], pairs: Pairs) -> str:
    target = translator.direction.target
    return f"{peers.bleu(outputs, pairs[target], target):.2f}"


def check_engines(translator: Translator, pairs: Pairs) -> None:
    model, sources = translator.model, pairs[translator.direction.source]
    bare = [best.text for best, *_ in model.translate(model.analyze(sources))]
    with TemporaryDirectory() as scratch:
        export(model.folder.network(), Path(scratch, "export"), quantization="float32")
        exact = Translator(Model(model.folder, CTranslate2Engine(Path(scratch, "export"))))
        outputs = {
            "int8": translator.translate(sources),
            "float32": exact.translate(sources),
            "int8 without masking or a second decoding": bare,
        }
    for name, lines in outputs.items():
        print(f"  BLEU, {name}: {bleu(translator, lines, pairs)}")


def check_glossary(translator: Translator, pairs: Pairs, dictionary: Pairs) -> None:
    """Draw the terms from the entries that some pair bears out on both sides."""
    source, target = translator.direction.source, translator.direction.target
    korean = list(zip(pairs["ko"], map(str.lower, pairs["vi"]), strict=True))
    text = "\n".join(pairs["ko"])
    entries = [
        {"ko": ko, "vi": vi}
        for ko, equivalents in zip(dictionary["ko"], dictionary["vi"], strict=True)
        if len(ko) > 1 and not ko.endswith("다") and ko in text
        for vi in [equivalents.split(", ")[0]]
        if " " in vi and any(ko in one and vi.lower() in other for one, other in korean)
    ]
    drawn = Random(0).sample(entries, min(GLOSSARY_TERMS, len(entries)))
    glossary = Glossary(((entry[source], entry[target]) for entry in drawn), source)
    wanted = [
        [s.output.lower() for s in glossary.add_terms(line, find_spans(line, source)) if s.is_term]
        for line in pairs[source]
    ]
    for name, used in (("without", None), ("with", glossary)):
        found = list(Translator(translator.model, used).stream(pairs[source]))
        outputs = [one.text for one in found]
        hits = [t in out.lower() for terms, out in zip(wanted, outputs, strict=True) for t in terms]
        print(
            f"  {name} the glossary: {np.mean(hits):.1%} of {len(hits)} terms in the output, "
            f"BLEU {bleu(translator, outputs, pairs)}"
        )
    placed = sum(one.terms_placed for one in found) / sum(one.terms for one in found)
    print(f"  placed by the model: {placed:.1%}")


def scores_and_verdicts(translator: Translator, sets: list[Pairs]) -> np.ndarray:
    """[score, is poor]. Poor is a chrF++ in the range of the worst quarter of the first set."""
    source, target = translator.direction.source, translator.direction.target
    chrf, rows, cutoff = CHRF(word_order=2), [], None
    for pairs in sets:
        scored = [
            (one.score, chrf.sentence_score(one.text, [reference]).score, one.unsure > 0)
            for one, reference in zip(translator.stream(pairs[source]), pairs[target], strict=True)
            if one.score is not None
        ]
        scores, quality, unsure = np.array(scored).T
        cutoff = cutoff or np.quantile(quality, 0.25)
        poor, unsure = quality < cutoff, unsure > 0
        print(f"  unsure: {unsure.mean():.0%} of lines, {unsure[poor].mean():.0%} of the poor ones")
        rows.append(np.stack([scores, poor]))
    return np.concatenate(rows, axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dev", type=Path, nargs="+", metavar="DEV")
    parser.add_argument("--model", type=Path, required=True, help="a run or model folder")
    parser.add_argument("--terms", type=Path, required=True)
    arguments = parser.parse_args()

    sets, measured = [peers.read_pairs(path) for path in arguments.dev], []
    for folder in find_models(arguments.model).values():
        print(folder.name)
        translator = Translator.load(folder)
        check_engines(translator, sets[0])
        check_glossary(translator, sets[0], peers.read_pairs(arguments.terms))
        measured.append(scores_and_verdicts(translator, sets))
    scores, poor = np.concatenate(measured, axis=1)
    false_alarms, _, thresholds = roc_curve(poor, -scores)
    best = -thresholds[false_alarms <= FALSE_ALARMS][-1]
    print(f"UNSURE_BELOW is {UNSURE_BELOW}; {best:.2f} flags {FALSE_ALARMS:.0%} of the sound lines")
    print(f"area under the ROC curve: {roc_auc_score(poor, -scores):.2f}")


if __name__ == "__main__":
    main()
