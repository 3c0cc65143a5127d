"""The lines of a /fields message, applied to a schema."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.chat.turn import first_word
from core.errors import Refusal
from core.memory import forms, organization, starters
from core.memory.fields import Field, Schema, Type
from core.text import shorten

VERBS = ("add", "edit", "remove", "rename", "starter", "off", *forms.SETTINGS)
_OTHER_NAMES = {"keep": "retention", "kept": "retention", "because": "purpose", "why": "purpose", "items": "most"}
_FLAG = r"(?:not )?(?:sensitive|core|prominent|correctable)"
_NAMED = re.compile(
    r"(?i)(?:purpose|options)\b.+|(?:keep|kept|retention|priority|most|how many)[:=]? (?:for )?(?:[0-9]|an? [dwmy]).*"
    r"|type[:=]? \S+|pick[:=]? (?:all|(?:most )?recent|closest.*)"
)


def apply(schema: Schema, lines: Sequence[str]) -> tuple[Schema, list[str]]:
    """Also returns every problem that was met."""
    problems: list[str] = []
    for line in lines:
        verb, rest = first_word(line.lstrip("-•* "))
        verb = verb.rstrip(".!")
        if verb == "rename" and (names := re.fullmatch(r"(?i)(.+?)(?::| to) (.+)", rest)):
            verb, rest = "edit", f"{names[1]}: label {names[2]}"
        if verb in ("remove", "delete") and rest:
            for name in [rest] if _find(schema, rest) else re.split(r",? and |, ?", rest):
                schema = _change_field(schema, verb, name, problems)
        elif verb in ("add", "edit") and rest:
            schema = _change_field(schema, verb, rest, problems)
        elif verb == "starter":
            schema = _start_from(schema, rest, problems)
        elif verb == "off" or verb in forms.SETTINGS:
            schema = forms.change_settings(schema, {"on": "off"} if verb == "off" else {verb: rest}, problems)
        else:
            problems.append(f"“{shorten(line, 40)}” is neither an agent nor a change")
    return schema, problems


def _start_from(schema: Schema, text: str, problems: list[str]) -> Schema:
    name, rest = first_word(text)
    number = re.sub(r"^[^\d+]+", "", rest)
    try:
        return starters.apply(schema, name.rstrip(","), number, with_sensitive=organization.SENSITIVE_ALLOWED.get())
    except Refusal as refusal:
        problems.append(str(refusal).rstrip("."))
        return schema


def _change_field(schema: Schema, verb: str, text: str, problems: list[str]) -> Schema:
    name, attributes = _name_and_attributes(schema, verb, text)
    key, old = forms.key_of(name), _find(schema, name)
    if (old is None) != (verb == "add"):
        problems.append(f"there is {'already a' if old else 'no'} field '{key[:40]}'")
        return schema
    if verb in ("remove", "delete"):
        return replace(schema, fields=tuple(one for one in schema.fields if one is not old))
    new = _with(old or forms.new_field(name), attributes, problems)
    return replace(schema, fields=tuple(new if one is old else one for one in schema.fields) + (new,) * (old is None))


def _find(schema: Schema, name: str) -> Field | None:
    key = forms.key_of(name)
    return next((one for one in schema.fields if key in (one.key, forms.key_of(one.label))), None)


def _name_and_attributes(schema: Schema, verb: str, text: str) -> tuple[str, str]:
    text = re.sub(r"(?i)^(?:an? |the )?(?:new )?field(?: called|:)? (?=\w)(?!of )", "", text)
    name, attributes = (*re.split(r"[:;]|(?:,| [-–—]) (?=(?i:purpose)\b)", text, maxsplit=1), "")[:2]
    if verb == "edit" and not _find(schema, name):  # a known name needs no colon after it
        for gap in reversed(list(re.finditer(" ", name))):
            if _find(schema, name[: gap.start()]):
                return name[: gap.start()], text[gap.end() :]
    return name, attributes


def _split(attributes: str) -> list[str]:
    """At semicolons, and at a comma where what follows can't be more of a purpose or of the options."""
    found: list[str] = []
    for part in attributes.split(";"):
        first, *pieces = part.split(",")
        found.append(first)
        for piece in pieces:
            is_flag = re.fullmatch(_FLAG, piece.strip().lower()) and first_word(found[-1])[0] != "options"
            if is_flag or _NAMED.fullmatch(piece.strip()):
                found.append(piece)
            else:
                found[-1] += f",{piece}"
    return [one.strip() for one in found if one.strip()]


def _with(field: Field, attributes: str, problems: list[str]) -> Field:
    """ "choice; purpose To …; core; not correctable" """
    given = {}
    for attribute in _split(attributes):
        name, value = first_word(re.sub(r"^(\w+)\s*[:=]", r"\1 ", re.sub(r"(?i)^how many\b", "most", attribute)))
        if forms.is_type(attribute):
            name, value = "type", attribute
        elif name in ("not", "no"):
            name, value = value.lower(), "off"
        given[_OTHER_NAMES.get(name, name)] = value
    changed = forms.change_field(field, given, problems)
    if "type" not in given and changed.options and changed.type is Type.TEXT:
        return replace(changed, type=Type.CHOICE)
    keeps_options = "options" in given or changed.type in (Type.CHOICE, Type.LIST)
    return changed if keeps_options else replace(changed, options=())
