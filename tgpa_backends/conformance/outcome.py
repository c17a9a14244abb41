"""What the two kinds of validation have in common."""

from abc import abstractmethod
from dataclasses import dataclass
from importlib import metadata
from typing import Any

from tgpa_backends.results.base import Result


@dataclass(frozen=True)
class Validation(Result):
    """`versions` has the backends that took part, and `missing` says how to get the others."""

    versions: dict[str, str]
    missing: dict[str, str]

    @property
    @abstractmethod
    def passed(self) -> bool:
        """Whether everything agreed."""

    def to_dict(self) -> dict[str, Any]:
        return {"passed": self.passed} | super().to_dict()

    def _libraries(self) -> list[str]:
        versions = {"tgpa-backends": metadata.version("tgpa-backends")} | self.versions
        listed = ", ".join(f"{name} {version}" for name, version in versions.items())
        return [f"Versions: {listed}.", *(f"Not checked: {why}." for why in self.missing.values())]
