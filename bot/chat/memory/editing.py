"""/fields: declaring what an agent may remember. Each message is one save of the draft."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.chat.buttons import LEAVE, UNDO
from bot.chat.capability import Capability, button
from bot.chat.memory import editor_lines
from bot.chat.turn import Turn, first_word
from core.agent import agents
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.memory import organization, schemas, starters
from core.memory.fields import Field, Schema, Type
from core.memory.schemas import Change, InvalidError, LossError
from core.people.roles import Role
from core.text import days_or_years
from models.agent import Agent

capability = Capability()
_AGENT = r"(?:the )?(?P<agent>[\w-]+)(?: agent)?"
_USAGE = """\
/fields AGENT starter personal (or shop; or clinic and the emergency number)
/fields AGENT add Preferred branch: purpose To offer it first; options North, South; keep 180 days
/fields AGENT edit preferred_branch: priority 80; core
/fields AGENT rename preferred_branch to Usual branch (or remove)
/fields AGENT on (or off, budget 400, confirm on, cite off, model NAME)
/fields AGENT publish (or try, discard; several changes, a line each, are saved together)"""


@capability.command(
    "fields",
    "Declare what an agent may remember",
    usage=_USAGE,
    role=Role.CONTRIBUTOR,
    bare=rf"[\w-]+|(?:\S+\s+)?(?:{'|'.join(editor_lines.VERBS)}|try|publish|discard)\b.*",
)
def _command(turn: Turn, rest: str) -> None:
    agents.require_editor(turn.person)
    turn = turn.step_aside()
    name, changes = first_word(rest)
    agent = agents.named(turn.person, name) if name else None
    if agent is None:
        agent, changes = agents.current(turn.person), rest
    lines = [line.strip() for line in changes.splitlines() if line.strip()]
    match [line.lower().rstrip(".!") for line in lines]:
        case [] | ["show" | "list" | "help"]:
            turn.only_looked = True
            _show(turn, agent)
        case ["try"]:
            _try(turn, agent.id)
        case ["discard"]:
            _save(turn, agent.id, schemas.published(agent).dump(), agent.memory_revision)
        case lowered:
            edits = [line for line in lines if line.lower().rstrip(".!") != "publish"]
            schema, problems = editor_lines.apply(schemas.working(turn.person, agent), edits)
            _attempt(turn, agent, Change(schema, agent.memory_revision, "publish" in lowered, problems))


@capability.phrase(
    rf"(?:turn|switch) (?:(?P<line>on|off) (?:the )?memory|(?:the )?memory (?P<after>on|off)) for {_AGENT}"
    r"|(?:(?:show(?: me)?|list) the (?:memory )?fields|(?:what|which) (?:memory )?fields are (?:declared|there))"
    r"(?: (?:for|of) (?:the )?(?P<shown>[\w-]+)(?: agent)?)?"
)
def _by_words(turn: Turn, line: str, after: str, agent: str, shown: str) -> bool:
    return _for_agent(turn, agent or shown, line or after)


@capability.phrase(
    r"(?:how (?:do|can) i |i(?: want|'d like) to )?(?:set ?up|configure) (?:the )?memory(?: fields)?"
    r"(?: for (?:the |my |our )?(?P<name>[\w-]+)(?: agent)?)?"
)
def _set_up_by_words(turn: Turn, name: str) -> bool:
    return _for_agent(turn, name, "") or _for_agent(turn, "", "")


@capability.phrase(
    rf"use the (?P<name>\w+)(?: assistant)? starter(?: set)?(?: for {_AGENT})?"
    r"(?:,? (?:with (?:the )?)?emergency(?: number)? (?P<number>[+\d ()-]+))?"
)
def _starter_by_words(turn: Turn, name: str, agent: str, number: str) -> bool:
    return _for_agent(turn, agent, f"starter {name} {number}")


@capability.phrase(
    rf"(?:let|have) {_AGENT} remember (?:(?:people|everyone|each \w+?|\w+s)'s? |their )?(?P<label>.+?),? "
    r"(?P<purpose>(?:so that|in order to|because|to) .+?)",
    longest=400,
)
def _add_by_words(turn: Turn, agent: str, label: str, purpose: str) -> bool:
    purpose = re.sub(r"(?i)^because ", "", purpose).replace(";", ",")
    return _for_agent(turn, agent, f"on\nadd {label.replace(':', '')}: purpose {purpose[0].upper()}{purpose[1:]}")


def _for_agent(turn: Turn, name: str, changes: str) -> bool:
    if not agents.may_edit(turn.person) or (name and agents.named(turn.person, name) is None):
        return False
    _command(turn, f"{name or agents.current(turn.person).name} {changes}")
    return True


@capability.action("fields.save")
def _save(
    turn: Turn, agent: str, schema: dict[str, Any], revision: int, publish: bool = False, accepted: int = 0
) -> None:
    _attempt(turn, agents.existing(agent), Change(Schema.load(schema), revision, publish, accepted=accepted))


def _attempt(turn: Turn, agent: Agent, change: Change) -> None:
    before = schemas.working(turn.person, agent)
    try:
        schemas.save(turn.person, agent, change, turn.install.models.name_for(None), turn.now)
    except InvalidError as error:
        turn.say("\n".join(["Nothing was saved:", *(f"- {escape(one)}" for one in error.problems), "", _usage(agent)]))
    except LossError as error:
        go_on = _saving("Go ahead", agent, replace(change, accepted=error.loss.total))
        lines = [f"- {escape(line)}" for line in error.loss.lines()]
        text = ["Nothing is saved yet. This change would cost what people have told the agent, and can't be undone:"]
        turn.say("\n".join([*text, *lines]), Face("fields", [go_on, LEAVE], f"fields:{agent.id}", asks=True))
    else:
        undo = [] if change.publish else [_saving(UNDO, agent, Change(before, agent.memory_revision))]
        _show(turn, agent, "Published. " if change.publish else "Saved. ", *undo)


@capability.action("fields.try")
def _try(turn: Turn, agent: str) -> None:
    found = agents.existing(agent)
    schemas.try_draft(turn.person, found)
    turn.say(
        f"You're talking to **{escape(found.name)}** with its draft, until that is published or discarded. "
        "What it keeps goes into your real memory."
    )


def _saving(label: str, agent: Agent, change: Change) -> Button:
    about = {"revision": change.revision, "publish": change.publish, "accepted": change.accepted}
    return button(label, "fields.save", agent=agent.id, schema=change.schema.dump(), **about)


def _show(turn: Turn, agent: Agent, news: str = "", *undo: Button) -> None:
    schema, is_draft = schemas.working(turn.person, agent), schemas.draft(agent) is not None
    filled, agreed = schemas.filled(turn.person, agent, turn.now)
    on = {True: "on", False: "off"}
    budget = min(schema.budget, organization.MOST_TOKENS.get())
    settings = [
        f"Remember things about each person: {on[schema.on]}",
        f"Confirm before storing: {on[schema.confirm]} · say where it came from: {on[schema.cite]}",
        f"Budget {budget} tokens · model: {schema.model or 'the default'} · policy: {schema.policy}",
        *[f"Guidance: {schema.guidance}"] * bool(schema.guidance),
        *[f"Emergency number: {schema.emergency}"] * bool(schema.emergency),
    ]
    parts = [
        "\n".join([f"{news}**Memory of {escape(agent.name)}**{' (draft)' * is_draft}", *map(escape, settings)]),
        f"**Fields** ({len(schema.fields)} of {organization.MOST_FIELDS.get()})",
        *(_entry(field, f"filled {filled[field.key]:,} of {agreed:,}") for field in schema.fields),
    ]
    parts += map(prose, _notes(turn, agent, schema, is_news=bool(news)))
    buttons = []
    if is_draft:
        loss = schemas.loss_on_publishing(agent, schema, turn.now).lines()
        parts.append(
            "\n".join(["This draft isn't in force until it is published.", *(f"⚠️ {escape(one)}" for one in loss)])
        )
        publish = _saving("Publish", agent, Change(schema, agent.memory_revision, publish=True))
        buttons = [publish, button("Try it", "fields.try", agent=agent.id).kept()]
    parts += [_usage(agent)] * (not news)
    turn.say("\n\n".join(parts), Face("fields", [*buttons, *undo], f"fields:{agent.id}"))


def _notes(turn: Turn, agent: Agent, schema: Schema, *, is_news: bool) -> Iterator[str]:
    if schema.fields and not schema.on:
        yield f"Memory is off, so none of this is kept. To change that: /fields {agent.name} on"
    if not organization.SENSITIVE_ALLOWED.get() and (left_out := starters.left_out(schema)):
        yield (
            f"Left out of the starter set, as sensitive: {', '.join(one.label for one in left_out)}. "
            "Once the owner has sent /organization sensitive on, add the set again."
        )
    if not is_news and (others := [one.name for one in agents.everyone(turn.person) if one.id != agent.id]):
        yield f"Other agents have fields of their own: {', '.join(others)}."


def _usage(agent: Agent) -> str:
    return "\n- ".join(["Try:", *_USAGE.replace("AGENT", escape(agent.name)).splitlines()])


def _entry(field: Field, filled: str) -> str:
    marks = {"always included": field.core, "sensitive": field.sensitive, "prominent": field.prominent}
    summary = [
        field.type.capitalize() + f" ({', '.join(field.options)})" * bool(field.options),
        *[f"{field.pick}, up to {field.most}"] * (field.type is Type.LIST and field.pick != "all"),
        f"kept {days_or_years(field.retention)}",
        f"priority {field.priority}",
        *(mark for mark, applies in (marks | {"not correctable": not field.correctable}).items() if applies),
        filled,
    ]
    return f"**{escape(field.label)}** ({escape(field.key)}): {escape(field.purpose)}\n{escape(' · '.join(summary))}"
