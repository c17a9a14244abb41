"""The versions of other libraries."""

import re


def release(version: str) -> tuple[int, ...]:
    """The first two numbers, to compare by: 11 and 1 for ``11.1.post1``."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])
