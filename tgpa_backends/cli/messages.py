"""A function's errors, in the words of the command that called it."""

import functools
import inspect
import re
import shlex
from collections.abc import Callable, Collection, Mapping
from typing import Any

from tgpa_backends.runtime.errors import TGPAError

# A function's keyword, and the parameter of a command that stands for it.
_RENAMED = {"shards": "parts", "k": "top"}
_SWITCHES = {"simple=False": "multigraph"}
# The user's own text in quotes, and a model such as GPA(p=1), are left as they are.
_QUOTED = r"(?<!\w)'[^']*'|\"[^\"]*\"|\b[A-Z]\w*\([^)]*\)"


def speaking_flags(command: Callable[..., None]) -> Callable[..., None]:
    names = {name.removeprefix("reading_") for name in inspect.signature(command).parameters}

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except TGPAError as error:
            error.args = (in_flags(str(error), names),)
            raise

    return run


def in_flags(message: str, names: Collection[str]) -> str:
    """`names` are the command's parameters. Other keywords stay as they are."""
    from tgpa_backends.cli.source import reading_flags  # only an error needs it

    flags = {name: "-n" if name == "n" else f"--{name.replace('_', '-')}" for name in names}
    renamed = {keyword: flags[name] for keyword, name in _RENAMED.items() if name in flags}
    switches = {setting: flags[name] for setting, name in _SWITCHES.items() if name in flags}
    flags |= renamed
    spellings = {f"{keyword}=": flag for keyword, flag in flags.items()} | reading_flags()
    for keyword, value in re.findall(r'(\w+)=("[^" ]+"|\d+)', message):
        if keyword in flags:
            typed = shlex.quote(value.strip('"'))
            spellings[f"{keyword}={value}"] = f"{flags[keyword]} {typed}"
    first, _, rest = message.partition(" ")
    if first in flags and rest.startswith("must be"):
        message = f"{flags[first]} {rest}"
    return _respelled(message, spellings | switches)


def _respelled(message: str, spellings: Mapping[str, str]) -> str:
    """Replace each of these words or phrases, the longest first."""
    phrases = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = rf"(?<![^\s(])({phrases})(?![\w-])|{_QUOTED}"
    return re.sub(pattern, lambda found: spellings[found[1]] if found[1] else found[0], message)
