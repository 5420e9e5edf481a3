"""`kovi sources`."""

from typing import Annotated

import typer


def sources(
    download: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Fetch this corpus now, and print where its zip lies."),
    ] = None,
) -> None:
    """List the OPUS corpora that a config can name, with their sizes and licences."""
    from kovi.bitext.opus import catalogue, fetch_corpus
    from kovi.console import print_table

    if download:
        for name in download:
            typer.echo(fetch_corpus(name))
        return
    rows = [
        (corpus.name, corpus.pairs, corpus.content, corpus.licence, "yes" * corpus.path.exists())
        for corpus in catalogue()
    ]
    print_table("OPUS corpora", ["name", "pairs", "content", "licence", "cached"], rows)
