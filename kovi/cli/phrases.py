"""`kovi phrases`: word alignment and phrase tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kovi.cli.corpus import EncoderName
from kovi.config import phrases as defaults
from kovi.config.names import Direction, Lang, Variant
from kovi.errors import KoviError

if TYPE_CHECKING:
    from kovi.phrases.corpus import Corpus

app = typer.Typer(help="Align words, and build and search phrase tables.", no_args_is_help=True)

CorpusPath = Annotated[Path, typer.Argument(help="A file or folder of Korean-Vietnamese pairs.")]
TablePath = Annotated[Path, typer.Argument(help="A table from `kovi phrases build`.")]
VariantOption = Annotated[Variant, typer.Option(help="How Korean is analysed.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="A file, in place of standard output.")
]


@app.command()
def build(
    corpus: CorpusPath,
    output: Annotated[Path, typer.Option("--output", "-o", help="The Parquet file to write.")],
    variant: VariantOption = defaults.DEFAULT_VARIANT,
    prune: Annotated[bool, typer.Option(help="Drop the pairs that chance can explain.")] = True,
    semantic: Annotated[
        bool, typer.Option("--semantic", help="Also drop pairs whose meanings are far apart.")
    ] = False,
    encoder: EncoderName = None,
    min_similarity: Annotated[
        float, typer.Option(min=-1, max=1, help="The least cosine that --semantic keeps.")
    ] = defaults.DEFAULT_MIN_SIMILARITY,
    held_out: Annotated[
        Path | None, typer.Option(help="Other pairs, on which to measure what pruning costs.")
    ] = None,
) -> None:
    """Build a table of phrase pairs and their scores."""
    from kovi.console import notice
    from kovi.phrases import pruning
    from kovi.phrases.encoder import Encoder
    from kovi.phrases.storage import write_table
    from kovi.phrases.table import phrase_pairs, with_text

    _check_output(output, corpus, held_out)
    model = Encoder(encoder or defaults.DEFAULT_ENCODER) if semantic or encoder else None
    test = _read(held_out, variant) if held_out else None
    analysed = _read(corpus, variant)
    full = phrase_pairs(analysed)
    table = with_text(pruning.prune(full) if prune else full, analysed)
    if model:
        table = table.filter(pruning.similarities(table, model) >= min_similarity)
    write_table(table, variant, output)
    notice(
        f"Wrote {len(table):,} phrase pairs from {analysed.size:,} sentence pairs to {output}."
        f" Pruning removed {1 - len(table) / max(len(full), 1):.1%} of {len(full):,}."
    )
    if test:
        reachable, retained = pruning.coverage(full, table, test)
        notice(
            f"The full table can produce {reachable:.1%} of the held-out Vietnamese words,"
            f" and the pruned one keeps {retained:.1%} of those."
        )


@app.command()
def lookup(
    table: TablePath,
    text: Annotated[str, typer.Argument(help="A word or phrase in either language.")],
    top: Annotated[int, typer.Option(min=1, help="How many to print.")] = defaults.DEFAULT_TOP,
    lang: Annotated[Lang | None, typer.Option(help="By default the script decides.")] = None,
) -> None:
    """Print translations, best first: text TAB probability TAB the Korean side's analysis."""
    from kovi.console import notice
    from kovi.phrases.lookup import PhraseBook
    from kovi.text.normalize import script_language

    lang = lang or script_language(text)
    if lang is None:
        raise KoviError("the text is neither Korean nor Vietnamese; give --lang")
    book = PhraseBook(table)
    found = book.translations(text, lang)[:top]
    if not found and (parts := list(dict.fromkeys(book.parts(text, lang)))):
        notice(f"Not in the table as a whole. Found: {', '.join(parts)}")
        found = [one for part in parts for one in book.translations(part, lang)[:top]]
    if not found:
        raise KoviError(f"{table} has no translation of {text!r}")
    for translation in found:
        print(translation.text, f"{translation.probability:.3g}", translation.korean, sep="\t")


@app.command()
def terms(
    table: TablePath,
    output: Output = None,
    min_count: Annotated[
        int, typer.Option(min=1, help="How often a pair must have been seen.")
    ] = defaults.DEFAULT_TERM_COUNT,
) -> None:
    """Export the confident noun phrases as a glossary: Korean TAB Vietnamese."""
    from kovi.phrases.storage import read_table
    from kovi.phrases.terms import find_terms

    _check_output(output, table)
    _write(map("\t".join, find_terms(read_table(table), min_count)), output)


@app.command()
def export(
    table: TablePath,
    output: Output = None,
    direction: Annotated[
        Direction, typer.Option(help="Which language is the source.")
    ] = Direction.KO_VI,
) -> None:
    """Export a table in the text format of Moses."""
    from kovi.phrases.moses import moses_lines
    from kovi.phrases.storage import read_table

    _check_output(output, table)
    _write(moses_lines(read_table(table), direction), output)


@app.command()
def align(
    corpus: CorpusPath, output: Output = None, variant: VariantOption = defaults.DEFAULT_VARIANT
) -> None:
    """Align words: Korean tokens TAB Vietnamese tokens TAB links such as 0-0 1-2."""
    _check_output(output, corpus)
    analysed = _read(corpus, variant)
    ko, vi = (map(" ".join, side.lines()) for side in (analysed.ko, analysed.vi))
    _write(map("\t".join, zip(ko, vi, analysed.align().pharaoh(), strict=True)), output)


def _read(path: Path, variant: Variant) -> "Corpus":
    from kovi.bitext.sources import read_source
    from kovi.config.sources import Source
    from kovi.console import notice
    from kovi.phrases.corpus import analyze_corpus

    pairs = ((pair.ko, pair.vi) for pair in read_source(Source(path=path)))
    corpus = analyze_corpus(pairs, variant)
    if corpus.skipped:
        notice(
            f"{path}: pairs skipped for an empty side or over"
            f" {defaults.MAX_SENTENCE_TOKENS} tokens: {corpus.skipped:,}"
        )
    return corpus


def _check_output(output: Path | None, *inputs: Path | None) -> None:
    from kovi.files import check_outputs

    check_outputs([output], filter(None, inputs))


def _write(lines: Iterable[str], output: Path | None) -> None:
    from kovi.files import writing

    with writing(output) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)
