"""What a forked process has to mend, since it has its parent's memory but only one of its threads.

A module with a lock or a process of its own looks after that itself.
"""

import inspect
import os
import sys
import threading
from collections.abc import Callable
from functools import cached_property


def in_forked_child(mend: Callable[[], object]) -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=mend)


def hold_across_fork(acquire: Callable[[], object], release: Callable[[], object]) -> None:
    """Make a fork wait for a lock, which a thread that is left behind could never release."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=acquire, after_in_parent=release, after_in_child=release)


def survive_forks() -> None:
    in_forked_child(_use_one_openmp_thread)
    if sys.version_info < (3, 12):
        in_forked_child(_unlock_cached_properties)


def _use_one_openmp_thread() -> None:
    """GNU OpenMP would wait for good for its parent's threads. Each library may bring a copy."""
    from threadpoolctl import ThreadpoolController

    # An OpenBLAS that is built on OpenMP would put the count back, so it is limited too.
    ThreadpoolController().select(prefix="libgomp", threading_layer="openmp").limit(limits=1)


def _unlock_cached_properties() -> None:
    """Python 3.11 computes each under a lock that all instances of the class share."""
    ours = [
        module for name, module in list(sys.modules.items()) if name.startswith("tgpa_backends.")
    ]
    classes = {
        value for module in ours for value in vars(module).values() if inspect.isclass(value)
    }
    for each in classes:
        for member in vars(each).values():
            if isinstance(member, cached_property):
                vars(member)["lock"] = threading.RLock()
