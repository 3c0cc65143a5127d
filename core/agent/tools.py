"""What a model may call. Nothing that it sends is trusted to be well formed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.agent.claims import Fact
from core.agent.model import Json
from core.delivery.messages import clean
from core.errors import Refusal


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, str]  # name and description; each is a string
    optional: frozenset[str]
    acts: bool  # it changes something, and so counts against the turn's limit
    input_schema: Json | None = None  # in place of `parameters`, for a tool that checks its own arguments

    @property
    def schema(self) -> Json:
        properties = {name: {"type": "string", "description": text} for name, text in self.parameters.items()}
        required = [name for name in properties if name not in self.optional]
        parameters = self.input_schema or {"type": "object", "properties": properties, "required": required}
        return {
            "type": "function",
            "function": {"name": self.name, "description": self.description, "parameters": parameters},
        }

    def read_arguments(self, encoded: str) -> Json:
        try:
            given = json.loads(encoded or "{}")
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise Refusal("The arguments must be a JSON object.")
        if self.input_schema is not None:
            return given
        arguments = {}
        for name in self.parameters:
            value = given.get(name)
            if name in self.optional and value in (None, ""):
                continue
            if type(value) not in (str, int, float) or not str(value).strip():
                raise Refusal(f"{name} is required, as a string.")
            arguments[name] = clean(str(value)).strip()
        return arguments


class Outside(StrEnum):
    """Where a text came from that neither the person nor Troth wrote."""

    PUBLIC = "public"  # the open web
    PRIVATE = "private"  # an account: a mailbox, a calendar, a skill's service


@dataclass(frozen=True)
class Result:
    text: str  # for the model
    facts: Sequence[Fact] = ()  # what the reply may then claim
    acted: bool = False  # the person has been sent a receipt or a question
    failed: bool = False  # a change was attempted, and not made
    ends: bool = False  # there is no need to ask the model again
    failed_source: str | None = None  # what could not be read, and so must not be spoken of as if it had been
    outside: Outside | None = None
