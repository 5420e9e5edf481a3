"""`kovi senses`"""

from pathlib import Path
from typing import Annotated

import typer

from kovi.errors import KoviError

app = typer.Typer(help="Train and score the Korean sense tagger.", no_args_is_help=True)

Dictionary = Annotated[
    Path, typer.Argument(metavar="DICTIONARY", help="KRDict's official zip, or entries.jsonl.gz.")
]


@app.command()
def train(
    dictionary: Dictionary,
    texts: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[TEXT]...", help="Running Korean: lines, or a TSV of pairs."),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file.")] = Path(
        "tagger.npz"
    ),
    word_list: Annotated[
        Path | None, typer.Option(help="The 2003 list of words for learners, for its ranks.")
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Updates of the context encoder.")] = 2000,
) -> None:
    """Train a tagger on the dictionary's examples, keeping a tenth of its sentences for eval."""
    from kovi.files import check_outputs

    if output.suffix != ".npz":
        raise KoviError(f"{output}: name a file that ends in .npz")
    check_outputs([output], [])
    from kovi.bitext.krdict import read_entries
    from kovi.console import notice
    from kovi.senses.corpus import sample_text
    from kovi.senses.train import train_tagger
    from kovi.senses.wordlist import read_word_list

    listed = read_word_list(word_list) if word_list else []
    running_text = [line for path in texts or () for line in sample_text(path)]
    train_tagger(read_entries(dictionary), steps, listed, running_text).save(output)
    notice(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB)")


@app.command("eval")
def evaluate(
    dictionary: Dictionary,
    utagger: Annotated[
        Path | None, typer.Option(help="UTagger's output on running text, to measure agreement.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="By default, the bundled model.")] = None,
) -> None:
    """Score a tagger on held-out examples and against UTagger, beside the commonest sense."""
    from kovi.bitext.krdict import read_entries
    from kovi.console import print_table
    from kovi.files import BUNDLED_SENSES, read_lines
    from kovi.senses.evaluate import dictionary_cases, score, utagger_cases
    from kovi.text.senses import SenseTagger

    tagger, entries = SenseTagger.load(model or BUNDLED_SENSES), read_entries(dictionary)
    measures = {"held-out dictionary sentences": dictionary_cases(entries)}
    if utagger:
        measures["agreement with UTagger"] = utagger_cases(entries, read_lines(utagger))
    scores = {name: score(tagger, cases) for name, cases in measures.items()}
    print_table(
        "Nouns, verbs and adjectives with several numbered homographs",
        ["measure", "words", "tagger", "commonest sense", "mean confidence"],
        [
            [name, cases, *(f"{share:.1%}" for share in shares)]
            for name, (cases, *shares) in scores.items()
        ],
    )
