"""How a message names an option: as the one who gets the message would type it."""

import re
from collections.abc import Mapping

# What stands in quotes is the user's own text, and is left as it is.
_QUOTED = r"(?<!\w)'[^']*'|\"[^\"]*\""


def respelled(message: str, spellings: Mapping[str, str]) -> str:
    """Replace each of these words or phrases, the longest first."""
    phrases = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = rf"(?<![^\s(])({phrases})(?![\w-])|{_QUOTED}"
    return re.sub(pattern, lambda found: spellings[found[1]] if found[1] else found[0], message)
