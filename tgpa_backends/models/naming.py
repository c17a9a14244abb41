"""Models by name, as the command line has them."""

import dataclasses
from typing import Any

from tgpa_backends.models import MODELS
from tgpa_backends.models.base import Model
from tgpa_backends.models.tgpa import TGPA
from tgpa_backends.runtime.checks import one_of
from tgpa_backends.runtime.errors import InputError


def model_of(model: object, parameters: dict[str, Any] | None = None) -> Model:
    """The model itself, or the one of that name with these parameters."""
    given = dict(parameters or {})
    if "seed" in given:
        raise InputError("the seed is given as rng=")
    if isinstance(model, Model):
        if given:
            raise InputError(f"{', '.join(given)}: no such option; {model} has its own parameters")
        return model
    if not isinstance(model, str):
        raise InputError(f"expected a model such as TGPA(p=0.8, r=0.1), not {model!r:.80}")
    kind = MODELS[one_of("the model", model, MODELS)]
    fields = dataclasses.fields(kind)
    for name in given:
        known = [field.name for field in fields] + ["exponent"] * (kind is TGPA)
        one_of(f"a parameter of {kind.name}", name, known)
    if "exponent" in given:
        if given.keys() & {"p", "r"}:
            raise InputError("exponent= chooses the rates, so give it without p= and r=")
        return TGPA.from_exponent(given.pop("exponent"), **given)
    for field in fields:
        if field.name not in given and field.default is dataclasses.MISSING:
            or_else = " (and any r=), or else exponent=" * (kind is TGPA)
            raise InputError(f"{kind.name} needs {field.name}={or_else}")
    return kind(**given)
