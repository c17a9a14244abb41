"""Options and output that the commands share."""

import secrets
import sys
from typing import Annotated, Any, Literal

from typer import Option

from tgpa_backends.results import Result, to_json

Backend = Annotated[
    str | None,
    Option(
        "--backend",
        metavar="NAME",
        help="igraph, networkit, graphtool or scipy. Unset: $TGPA_BACKEND, then igraph.",
    ),
]
SeedOption = Annotated[
    int | None,
    Option("--seed", min=0, metavar="N", help="Random seed. Unset: one is drawn and printed."),
]
Json = Annotated[bool, Option("--json", help="Print strict JSON in place of a table.")]
Engine = Annotated[
    Literal["bulk", "stepwise"],
    Option(help="bulk draws in a kernel; stepwise follows the paper on the library's own graph."),
]


def note(message: str) -> None:
    """Tell the user something that is no part of the result."""
    print(message, file=sys.stderr)


def draw_seed() -> int:
    return secrets.randbelow(2**32)


def settle_seed(seed: int | None) -> int:
    """The user's seed, or a new one, printed so that the run can be repeated."""
    if seed is None:
        seed = draw_seed()
        note(f"seed: {seed}")
    return seed


def emit(result: Result, as_json: bool, **extra: Any) -> None:
    """Print a result as a table, or as JSON with the `extra` keys."""
    print(to_json(result.to_dict() | extra) if as_json else result)
