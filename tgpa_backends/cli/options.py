"""Options and output that the commands share."""

import inspect
import sys
from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import BadParameter, Option

from tgpa_backends.results.base import Result, to_json
from tgpa_backends.runtime.checks import whole_seed
from tgpa_backends.runtime.errors import InputError

if TYPE_CHECKING:
    from tgpa_backends.core import registry

Backend = Annotated[
    str | None,
    Option(
        "--backend",
        metavar="NAME",
        help="igraph, networkit, graphtool, networkx or scipy. Unset: $TGPA_BACKEND, else igraph.",
    ),
]
SeedOption = Annotated[
    int | None,
    Option("--seed", min=0, metavar="N", help="Random seed. Unset: one is drawn and printed."),
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Json = Annotated[bool, Option("--json", help="Print strict JSON in place of a table.")]
Markdown = Annotated[bool, Option("--markdown", help="Print a Markdown table.")]
Latex = Annotated[bool, Option("--latex", help="Print a LaTeX table.")]
Burn = Annotated[float, Option(help="Chance that a forest fire passes along an edge.")]
Engine = Annotated[
    Literal["bulk", "stepwise"],
    Option(
        help="bulk is compiled and fast; stepwise follows the paper on the library's own graph."
    ),
]


def count(text: str | int) -> int:
    """A whole number, which may be written as 1e8 or 100_000_000."""
    try:
        number = Decimal(text)
        if number == number.to_integral_value() and abs(number) < 10**30:
            return int(number)
    except InvalidOperation:
        pass
    raise BadParameter(f"{text!r} is not a whole number")


def with_parameters(
    command: Callable[..., None], parameters: list[inspect.Parameter]
) -> Callable[..., None]:
    """Show Typer these parameters in place of the command's own."""
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


def named_backend(backend: str | None) -> "registry.Backend | None":
    """The backend that the option or ``TGPA_BACKEND`` names. If neither does, none is loaded."""
    from tgpa_backends.core import registry

    chosen = backend or registry.preferred_backend()
    return None if chosen is None else registry.get_backend(chosen)


def note(message: str) -> None:
    """Tell the user something that is no part of the result."""
    print(message, file=sys.stderr)


def settle_seed(seed: int | None) -> int:
    """The user's seed, or a new one, printed so that the run can be repeated."""
    if seed is None:
        seed = whole_seed(None)
        note(f"seed: {seed}")
    return seed


def choose_style(**flags: bool) -> str | None:
    """The one output format that was asked for, if any."""
    chosen = [name for name, given in flags.items() if given]
    if len(chosen) > 1:
        raise InputError(f"choose one of --{' and --'.join(chosen)}")
    return chosen[0] if chosen else None


def emit(result: Result, as_json: bool, style: str | None = None, **extra: Any) -> None:
    """Print a result as JSON with the `extra` keys, or in another `style`, or as a table."""
    if as_json:
        print(to_json(result.to_dict() | extra))
    else:
        print(getattr(result, f"to_{style}")().rstrip("\n") if style else result)
