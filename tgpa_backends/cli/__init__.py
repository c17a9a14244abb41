"""The ``tgpa`` command. Each module under `commands` defines the command of its own name."""

import importlib
import io
import pkgutil
import sys
import warnings
from contextlib import nullcontext
from typing import Annotated

import typer

from tgpa_backends.cli import commands, examples
from tgpa_backends.cli.help import help_texts
from tgpa_backends.cli.messages import in_flags, speaking_flags
from tgpa_backends.cli.pipes import closed_pipes_ignored
from tgpa_backends.results.tables import show
from tgpa_backends.runtime.errors import DataLossWarning, TGPAError
from tgpa_backends.runtime.progress import show_progress

USER_ERROR = 2


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib import metadata

        print(f"tgpa-backends {metadata.version('tgpa-backends')}")
        raise typer.Exit


def _before_any_command(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Grow, convert, test and imitate graphs on igraph, NetworKit, graph-tool or NetworkX.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={
            "help_option_names": ["-h", "--help"],
            "max_content_width": 100,
            "token_normalize_func": lambda word: word.replace("_", "-"),
        },
    )
    app.callback()(_before_any_command)
    for module in pkgutil.iter_modules(commands.__path__):
        name = module.name
        command = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
        if isinstance(command, typer.Typer):
            texts = help_texts("Draw a graph from a model.", examples.of_command(name))
            app.add_typer(command, name=name, **texts)
        else:
            texts = help_texts(command.__doc__, examples.of_command(name))
            app.command(name, **texts)(speaking_flags(command))
    return app


def _show_warning(message: Warning | str, *place: object, **more: object) -> None:
    print(f"tgpa: warning: {show(in_flags(str(message), ()))}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Run the command, and end a user's mistake with one message and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with (
            closed_pipes_ignored(),
            warnings.catch_warnings(),
            show_progress() if sys.stderr.isatty() else nullcontext(),
        ):
            warnings.simplefilter("always", DataLossWarning)
            warnings.showwarning = _show_warning
            build_app()(arguments, prog_name="tgpa")
    except (TGPAError, OSError, MemoryError) as error:
        lines = (str(error) or "out of memory").split("\n")
        with closed_pipes_ignored():
            print("tgpa:", "\n".join(map(show, lines)), file=sys.stderr)
        sys.exit(USER_ERROR)
