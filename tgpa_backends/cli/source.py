"""The FILE argument and the reading options, which every command that reads a graph shares."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from dataclasses import Field, asdict, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option

from tgpa_backends import io
from tgpa_backends.cli.options import with_parameters
from tgpa_backends.io.options import ReadOptions
from tgpa_backends.runtime.errors import InputError

if TYPE_CHECKING:
    from tgpa_backends.core.edges import Edges

_OPTIONS = fields(ReadOptions)


@dataclass(frozen=True)
class Source:
    """A graph file and how to read it."""

    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)

    def read(self, own_ids: bool = False) -> Edges:
        return io.read_edges(self.path, own_ids, **asdict(self.options))

    def arguments(self) -> list[str]:
        """FILE and the options that were given, as words of a command line."""
        words = [str(self.path)]
        for option in _OPTIONS:
            value = getattr(self.options, option.name)
            if isinstance(value, bool):
                words.append(_flags(option)[0 if value else 1])
            elif value is not None:
                words += [*_flags(option), str(value)]
        return words


def with_source(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's parameter ``source: Source`` into FILE and the reading options.

    Declared as ``Source | None``, FILE is optional.
    """
    parameters = dict(inspect.signature(command, eval_str=True).parameters)
    optional = type(None) in get_args(parameters["source"].annotation)
    argument = Argument(metavar="FILE", help="A graph file, or - for standard input.")
    parameters["source"] = parameters["source"].replace(
        annotation=Annotated[Path | None, argument],
        default=None if optional else inspect.Parameter.empty,
    )

    @functools.wraps(command)
    def run(source: Path | None, **arguments: Any) -> None:
        options = ReadOptions(**{option.name: arguments.pop(_key(option)) for option in _OPTIONS})
        if source is None and options != ReadOptions():
            raise InputError("options for reading a file were given, but no FILE")
        inputs = [Path(each) for each in (source, options.nodes) if isinstance(each, str | Path)]
        for output in arguments.values():
            if isinstance(output, Path):
                _refuse_to_replace(inputs, output)
        command(source=None if source is None else Source(source, options), **arguments)

    own = [each.replace(kind=each.KEYWORD_ONLY) for each in parameters.values()]
    return with_parameters(
        run, [*own, *(_parameter(option, "n" in parameters) for option in _OPTIONS)]
    )


def _refuse_to_replace(inputs: list[Path], output: Path) -> None:
    for given in inputs:
        if (
            given.is_dir()
            and str(output) != "-"
            and output.resolve().is_relative_to(given.resolve())
        ):
            raise InputError(f"the output would go into {given}, which is the input")
    if not output.exists():
        return
    from tgpa_backends.io import node_table

    tables = [node_table.beside(given) for given in inputs if given.is_file()]
    for given in [*inputs, *filter(node_table.is_ours, tables)]:
        if given.is_file() and output.samefile(given):
            raise InputError(f"the output would replace {given}, which is the input")


def _key(option: Field[Any]) -> str:
    """A parameter name that cannot clash with the command's own."""
    return f"reading_{option.name}"


def _flags(option: Field[Any]) -> list[str]:
    names = [option.name.replace("_", "-"), option.metadata.get("opposite")]
    return [f"--{name}" for name in names if name]


def reading_flags() -> dict[str, str]:
    """The flag for each reading option, by the way that a function's message sets it."""
    spellings: dict[str, str] = {}
    for option in _OPTIONS:
        flags = _flags(option)
        values = ["True", "False"] if len(flags) == 2 else [""]
        for value, flag in zip(values, flags, strict=True):
            spellings[f"{option.name}={value}"] = flag
    return spellings


def _parameter(option: Field[Any], counts_nodes: bool) -> inspect.Parameter:
    """A command that `counts_nodes` with --nodes takes the node table as --node-table alone."""
    kind, flags = get_args(option.type)[0], ["/".join(_flags(option))]
    if option.name == "nodes":
        flags = [*flags * (not counts_nodes), "--node-table"]
    flag = Option(
        *flags,
        metavar=option.metadata.get("metavar"),
        help=option.metadata["help"],
        show_default=False,
    )
    return inspect.Parameter(
        _key(option),
        inspect.Parameter.KEYWORD_ONLY,
        default=None,
        annotation=Annotated[kind | None, flag],
    )
