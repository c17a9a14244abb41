"""Every public name is documented in full. `test_docs.py` runs the examples."""

import dataclasses
import inspect
import re
from functools import cached_property

import pytest

import tgpa_backends as tg
from tgpa_backends.results.base import Result

METHOD_KINDS = (property, cached_property, classmethod, staticmethod)


def entries(docstring, *headings):
    """The names that the NumPy-style sections with these headings describe."""
    parts = re.split(r"^(\w[\w ]*)\n-{3,}\n", docstring, flags=re.M)
    sections = dict(zip(parts[1::2], parts[2::2], strict=True))
    text = "".join(sections.get(heading, "") for heading in headings)
    described = re.findall(r"^(\S.*?) : .*\n    \S", text, flags=re.M)
    return {name.strip("*") for names in described for name in names.split(", ")}


def public(names):
    return {name for name in names if not name.startswith("_")}


def function_gaps(function):
    docstring, signature = inspect.getdoc(function) or "", inspect.signature(function)
    named = entries(docstring, "Parameters", "Other Parameters")
    gaps = [f"parameter {name}" for name in sorted(set(signature.parameters) - named)]
    if not any(p.kind is p.VAR_KEYWORD for p in signature.parameters.values()):
        gaps += [f"no such parameter: {name}" for name in sorted(named - set(signature.parameters))]
    if signature.return_annotation not in (None, "None") and "\nReturns\n---" not in docstring:
        gaps.append("Returns")
    return gaps if ">>> " in docstring else [*gaps, "an example"]


def member_gaps(kind):
    """Public methods and properties without a docstring of their own or an inherited one."""
    gaps = []
    for name in sorted(public(dir(kind))):
        member = inspect.getattr_static(kind, name)
        if inspect.isfunction(member) or isinstance(member, METHOD_KINDS):
            versions = [getattr(base, name) for base in kind.__mro__ if name in vars(base)]
            if not any(version.__doc__ for version in versions):
                gaps.append(f"a docstring for {name}")
    return gaps


def class_gaps(kind):
    docstring = inspect.cleandoc(kind.__doc__ or "")
    if issubclass(kind, Exception):
        return [] if docstring else ["a summary"]
    if dataclasses.is_dataclass(kind):
        fields = [field.name for field in dataclasses.fields(kind)]
    else:
        fields = getattr(kind, "_fields", ())
    named = entries(docstring, "Parameters", "Attributes")
    gaps = [f"field {name}" for name in sorted(public(fields) - named)] + member_gaps(kind)
    return gaps if ">>> " in docstring else [*gaps, "an example"]


@pytest.mark.parametrize("name", tg.__all__)
def test_a_public_name_is_documented(name):
    value = getattr(tg, name)
    gaps = class_gaps(value) if inspect.isclass(value) else function_gaps(value)
    assert not gaps, f"{name} lacks: {', '.join(gaps)}"


def test_gaps_are_noticed():
    def function(graph, k) -> int:
        """Count.

        Parameters
        ----------
        graph, old : graph
            The network.
        k : int
        """

    @dataclasses.dataclass
    class Outcome(Result):
        """A result that mentions its `size` only in passing."""

        size: int

        def table(self): ...

        @property
        def half(self): ...

    assert function_gaps(function) == [
        "parameter k",
        "no such parameter: old",
        "Returns",
        "an example",
    ]
    assert class_gaps(Outcome) == ["field size", "a docstring for half", "an example"]
