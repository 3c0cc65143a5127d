"""From what an editor typed, in chat or on the web, to a schema. Every problem is gathered; none stops the rest."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from core.memory.fields import Field, Pick, Policy, Schema, Type
from core.text import words_in

T = TypeVar("T", Field, Schema)
_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_SWITCH = dict.fromkeys(["", "on", "yes", "true"], True) | dict.fromkeys(["off", "no", "false"], False)
_TYPES = {"yesno": Type.YES_NO, "boolean": Type.YES_NO, "bool": Type.YES_NO} | {one.value: one for one in Type}
_PICKS = {"mostrecent": Pick.RECENT, "closesttotheconversation": Pick.CLOSEST} | {one.value: one for one in Pick}


class _Unreadable(ValueError):  # noqa: N818
    """The message says what was expected."""


def key_of(name: str) -> str:
    return "_".join(words_in(re.sub("['’]", "", name)))


def new_field(name: str) -> Field:
    """Named by its key or its label."""
    label = name.strip().replace("_", " ")
    return Field(key_of(name), label[:1].upper() + label[1:], purpose="")


def change_field(field: Field, given: Mapping[str, str], problems: list[str]) -> Field:
    return _change(field, given, FIELD_ATTRIBUTES, problems, f" on '{field.key}'")


def change_settings(schema: Schema, given: Mapping[str, str], problems: list[str]) -> Schema:
    return _change(schema, given, SETTINGS, problems, "")


def is_type(word: str) -> bool:
    return _fold(word) in _TYPES or word.lower() in _TYPES


def _change(
    old: T, given: Mapping[str, str], readers: Mapping[str, Callable[[str], Any]], problems: list[str], where: str
) -> T:
    changes = {}
    for name, typed in given.items():
        if name not in readers:
            problems.append(f"there is no '{name[:30]}'{where}; there is {', '.join(readers)}")
            continue
        try:
            changes[name] = readers[name](" ".join(typed.split()))
        except _Unreadable as expected:
            problems.append(f"{name} must be {expected}{where}")
    return replace(old, **changes)


def _fold(text: str) -> str:
    return re.sub(r"[\W_]|\bor\b", "", text.lower())


def _one_of(choices: Mapping[str, Any], expected: str) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        if _fold(text) not in choices:
            raise _Unreadable(expected)
        return choices[_fold(text)]

    return read


def _bare(text: str) -> str:
    return text.replace(",", "").lower()


def _whole(text: str) -> int:
    if not (number := re.fullmatch(r"([0-9]{1,6})(?: ?(?:tokens|items))?", _bare(text))):
        raise _Unreadable("a whole number")
    return int(number[1])


def _days(text: str) -> int:
    if not (span := re.fullmatch(r"(?:for )?([0-9]{1,6}|an?) ?(d|w|m|y|days?|weeks?|months?|years?)?", _bare(text))):
        raise _Unreadable("a time such as 180 days or 2 years")
    return (int(span[1]) if span[1].isdecimal() else 1) * _DAYS[(span[2] or "d")[0]]


def _options(text: str) -> tuple[str, ...]:
    named = {
        option.casefold(): option for option in reversed([one.strip() for one in re.split("[,|]", text)]) if option
    }
    return () if text.lower() == "none" else tuple(sorted(named.values(), key=text.index))


def _model(text: str) -> str | None:
    return None if text.lower() in ("", "default") else text


_switch = _one_of(_SWITCH, "on or off")
FIELD_ATTRIBUTES: dict[str, Callable[[str], Any]] = {
    "label": str,
    "purpose": str,
    "type": _one_of(_TYPES, f"one of {', '.join(Type)}"),
    "options": _options,
    "retention": _days,
    "priority": _whole,
    **dict.fromkeys(["sensitive", "core", "prominent", "correctable"], _switch),
    "pick": _one_of(_PICKS, "recent, all or closest"),
    "most": _whole,
}
SETTINGS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["on", "confirm", "cite"], _switch),
    "policy": _one_of({one.value: one for one in Policy}, "declared or personal"),
    "model": _model,
    "budget": _whole,
    "guidance": str,
    "emergency": str,
}
