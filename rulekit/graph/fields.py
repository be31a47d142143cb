"""The fields that stages add to the record."""

from __future__ import annotations

import builtins
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal

from rulekit.errors import RulekitError

JSON_TYPES: dict[type, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
}
FINDING_KEYS = frozenset(
    "aspect opinion polarity score negated confidence evidence kind topic other column".split()
)
REVIEW_KEYS = frozenset(
    "id text fields columns opinions comparisons sentiment language error conllu".split()
)


@dataclass(frozen=True)
class Field:
    """A value that a stage adds to each ``finding``, or to the ``review`` as a whole.

    ``type`` is ``str``, ``int``, ``float``, ``bool``, or a ``list`` or ``dict`` of JSON values.
    ``rulekit schema`` shows the ``doc``, and any keywords of JSON Schema that are in ``schema``.
    """

    name: str
    type: builtins.type = str
    of: Literal["finding", "review"] = "finding"
    doc: str = field(default="", compare=False)
    schema: Mapping[str, Any] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.isidentifier()):
            raise RulekitError(
                f"{self.name!r} cannot name a field. Use letters, digits and '_', and begin with "
                "a letter."
            )
        if self.of not in ("finding", "review"):
            raise RulekitError(f"the field '{self.name}' must be of a 'finding' or a 'review'.")
        if self.name in FINDING_KEYS | REVIEW_KEYS:
            raise RulekitError(f"the record has a field '{self.name}' already. Use another name.")
        if self.type not in JSON_TYPES:
            names = ", ".join(kind.__name__ for kind in JSON_TYPES)
            raise RulekitError(f"the type of the field '{self.name}' must be one of {names}.")

    def checked(self, value: Any) -> Any:
        """The value as it would be read back from JSON. One of another type is an error."""
        if type(value).__module__ == "numpy":
            value = value.tolist()
        fitting: Any = {int: Integral, float: Real, list: list | tuple}.get(self.type, self.type)
        if isinstance(value, fitting) and (self.type is bool or not isinstance(value, bool)):
            if self.type in (list, dict):
                try:
                    return json.loads(json.dumps(value, allow_nan=False))
                except (TypeError, ValueError) as error:
                    raise RulekitError(f"the field '{self.name}' is not JSON: {error}") from None
            if self.type is str:
                return str.__str__(value)  # the value of an enum, and not its name
            if math.isfinite(value):
                return self.type(value)
        raise RulekitError(
            f"the field '{self.name}' takes a value of type {self.type.__name__}, not {value!r}"
        )
