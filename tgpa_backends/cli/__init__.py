"""The ``tgpa`` command. Each module under `commands` defines the command of its own name."""

import importlib
import io
import pkgutil
import sys
import warnings
from contextlib import nullcontext

import typer

from tgpa_backends.cli import commands
from tgpa_backends.cli.pipes import closed_pipes_ignored
from tgpa_backends.results.tables import show
from tgpa_backends.runtime.errors import DataLossWarning, TGPAError
from tgpa_backends.runtime.progress import show_progress

USER_ERROR = 2


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Grow, sample, measure and test networks on igraph, NetworKit, graph-tool or SciPy.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for module in pkgutil.iter_modules(commands.__path__):
        name = module.name
        command = getattr(importlib.import_module(f"{commands.__name__}.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_warning(message: Warning | str, *place: object, **more: object) -> None:
    print(f"tgpa: warning: {show(str(message))}", file=sys.stderr)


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
