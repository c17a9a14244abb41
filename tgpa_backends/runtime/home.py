"""The user's home folder, which in a container may be read-only or not exist."""

import atexit
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Literal


def home_folder(kind: Literal["cache", "config"]) -> Path | None:
    """Where this user's files of that kind go, if they can be written there."""
    try:
        folder = Path(os.environ.get(f"XDG_{kind.upper()}_HOME") or Path.home() / f".{kind}")
    except RuntimeError:  # no HOME, and a user id without an account
        return None
    existing = next(filter(os.path.exists, [folder, *folder.parents]), folder)
    return folder if os.access(existing, os.W_OK) and existing.is_dir() else None


def give_matplotlib_a_folder() -> None:
    """Call before importing it or a graph library: without a home it complains, or fails."""
    if "matplotlib" in sys.modules or os.environ.get("MPLCONFIGDIR"):
        return
    if not (home_folder("cache") and home_folder("config")):
        os.environ["MPLCONFIGDIR"] = private = tempfile.mkdtemp(prefix="tgpa-matplotlib-")
        atexit.register(shutil.rmtree, private, ignore_errors=True)
