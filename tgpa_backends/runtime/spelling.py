"""How a message names an option: as the one who gets the message would type it."""

import re
from collections.abc import Mapping

# The user's own text in quotes, and a model such as GPA(p=1), are left as they are.
_QUOTED = r"(?<!\w)'[^']*'|\"[^\"]*\"|\b[A-Z]\w*\([^)]*\)"


def respelled(message: str, spellings: Mapping[str, str]) -> str:
    """Replace each of these words or phrases, the longest first."""
    phrases = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = rf"(?<![^\s(])({phrases})(?![\w-])|{_QUOTED}"
    return re.sub(pattern, lambda found: spellings[found[1]] if found[1] else found[0], message)
