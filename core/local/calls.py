"""Tools for any chat model. Few models' templates know of tools, and no two alike, so they are put in plain words.

A call is an answer that is one JSON object, which the engine holds to the tool's schema.
"""

import json
from collections.abc import Sequence
from itertools import groupby

from core.agent.model import Json
from models.base import new_id

_HOW = """To use a tool, answer with only {"name": ..., "arguments": {...}}, and you will be told the result. \
Otherwise answer in plain words. The tools:"""


def schema(tools: Sequence[Json]) -> Json:
    return {
        "anyOf": [
            {
                "type": "object",
                "properties": {"name": {"const": function["name"]}, "arguments": function["parameters"]},
                "required": ["name", "arguments"],
            }
            for function in (tool["function"] for tool in tools)
        ]
    }


def plain_messages(messages: Sequence[Json], tools: Sequence[Json]) -> list[Json]:
    """One system message and then turns that alternate, as the strictest templates demand."""
    system = [message["content"] for message in messages if message["role"] == "system"]
    if tools:
        system.append("\n".join([_HOW, *(json.dumps(tool["function"]) for tool in tools)]))
    turns = [("system", text) for text in system] + [_turn(each) for each in messages if each["role"] != "system"]
    return [
        {"role": role, "content": "\n\n".join(text for _, text in run)}
        for role, run in groupby(turns, key=lambda turn: turn[0])
    ]


def as_delta(answer: str) -> Json:
    """A finished call, in OpenAI's format."""
    call = json.loads(answer, strict=False)  # the grammar lets raw newlines into strings
    function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
    return {"tool_calls": [{"index": 0, "id": new_id(), "type": "function", "function": function}]}


def _turn(message: Json) -> tuple[str, str]:
    if message["role"] == "tool":
        return "user", f"The tool's result: {message['content']}"
    functions = (call["function"] for call in message.get("tool_calls") or [])
    made = [f'{{"name": "{function["name"]}", "arguments": {function["arguments"] or "{}"}}}' for function in functions]
    return message["role"], "\n".join(made) or message["content"] or ""
