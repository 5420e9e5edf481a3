"""The commands that make a corpus without a config: clean and align."""

from pathlib import Path
from typing import Annotated

import typer

from kovi.errors import KoviError

Semantic = Annotated[
    bool, typer.Option("--semantic", help="Use sentence embeddings too (the extra `semantic`).")
]
EncoderName = Annotated[
    str | None,
    typer.Option(metavar="MODEL", help="--semantic, with this sentence-transformers model."),
]
Field = Annotated[
    str | None, typer.Option(metavar="NAME", help="A column or key, by name or by number from 1.")
]


def clean(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.tsv")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE...]", help="Files, pairs of files, folders or archives."),
    ] = None,
    opus: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Download this OPUS corpus too.")
    ] = None,
    ko_field: Field = None,
    vi_field: Field = None,
    split: Annotated[bool, typer.Option(help="Split pairs that hold several sentences.")] = True,
    lexical: Annotated[bool, typer.Option(help="Find misaligned pairs by the lexicon.")] = True,
    semantic: Semantic = False,
    encoder: EncoderName = None,
) -> None:
    """Repair, filter and deduplicate pairs into Korean TAB Vietnamese.

    OUT.dropped.tsv gives each dropped pair with its reason, and OUT.report.html sums them up.
    """
    from kovi.bitext.clean_files import clean_to_tsv
    from kovi.bitext.sources import sources_of
    from kovi.config.cleaning import Cleaning
    from kovi.config.phrases import DEFAULT_ENCODER
    from kovi.config.sources import Fields, Source

    settings = Cleaning(
        split_sentences=split,
        lexical=lexical,
        semantic=semantic or bool(encoder),
        encoder=encoder or DEFAULT_ENCODER,
    )
    fields = Fields(ko=_column(ko_field), vi=_column(vi_field))
    sources = [source.model_copy(update={"fields": fields}) for source in sources_of(files or [])]
    sources += [Source(opus=name) for name in opus or []]
    clean_to_tsv(sources, fields, settings, output)


def _column(field: str | None) -> int | str | None:
    return (int(field) or field) if field and field.isdecimal() else field


def align(
    ko_file: Annotated[Path, typer.Argument(metavar="KO_FILE")],
    vi_file: Annotated[Path, typer.Argument(metavar="VI_FILE")],
    semantic: Semantic = False,
    encoder: EncoderName = None,
) -> None:
    """Align a document with its translation, as Korean TAB Vietnamese TAB score."""
    from kovi.bitext.alignment import align_texts
    from kovi.bitext.readers.documents import document_text
    from kovi.bitext.readers.inputs import Input
    from kovi.config.phrases import DEFAULT_ENCODER
    from kovi.console import notice
    from kovi.text.normalize import script_language

    texts = {}
    for path in (ko_file, vi_file):
        text = document_text(Input(path))
        lang = script_language(text)
        if not lang:
            raise KoviError(f"{path} has no Korean or Vietnamese text")
        texts[lang] = text
    if len(texts) == 1:
        script = "Hangul" if "ko" in texts else "the Latin script"
        raise KoviError(f"{ko_file} and {vi_file} are both in {script}; give one in each language")
    pairs = align_texts(
        texts["ko"], texts["vi"], encoder or (DEFAULT_ENCODER if semantic else None)
    )
    for ko, vi, score in pairs:
        print(f"{ko}\t{vi}\t{score:.3f}")
    notice(f"Aligned {len(pairs):,} pairs")
