"""/organization: the bounds on every agent's memory, grants, and the record of who looked."""

import re

from bot.chat.agents import agent_called
from bot.chat.buttons import UNDO, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.memory import wording
from bot.chat.paging import Page
from bot.chat.turn import Turn, first_word, name_of
from core.agent import agents
from core.delivery.cards import Button
from core.delivery.markdown import escape
from core.memory import access, organization
from core.people import roles, roster
from core.people.roles import Role
from core.schedule.timing import moment_text

capability = Capability()
_SWITCH = dict.fromkeys(["on", "yes", "true", "allow"], True) | dict.fromkeys(["off", "no", "false"], False)
_USAGE = """\
/organization fields 20
/organization budget 1000
/organization model default (or PROVIDER/NAME)
/organization viewing on (or sensitive on; the owner only)
/organization grant NAME AGENT (or revoke)
/organization record
/memory of NAME (opens one participant's memory, for someone with a grant)"""


@capability.command(
    "organization",
    "Limits on memory, and who may see it",
    usage=_USAGE,
    role=Role.ADMIN,
    bare=r"(?:fields|budget|model|viewing|sensitive|grant|revoke|record)\b.*",
)
@capability.command("organisation", None, like="organization", role=Role.ADMIN)
def _command(turn: Turn, rest: str) -> None:
    roles.require_admin(turn.person)
    turn = turn.step_aside()
    verb, value = first_word(rest)
    match verb:
        case "" | "show":
            _show(turn)
        case "fields" | "budget" | "model" if value:
            _set(turn, verb, value)
        case "viewing" | "sensitive" if (word := value.lower().rstrip(".!")) in _SWITCH:
            _switch(turn, verb, on=_SWITCH[word])
        case "grant" | "revoke" if named := re.fullmatch(r"(?i)(.+?) (?:access )?(?:(?:for|on|to|from) )?(\S+)", value):
            agent = agent_called(turn, named[2])
            holder = turn.person if named[1].lower() in ("me", "myself") else roster.named(named[1])
            _grant(turn, holder.id, agent.id, on=verb == "grant")
        case "record":
            _show_record(turn)
        case _:
            misused(turn, "organization")


@capability.phrase(r"(?P<on>allow|disallow|forbid) (?:(?P<sensitive>sensitive|special-category) fields|staff viewing)")
def _switch_by_words(turn: Turn, on: str, sensitive: str) -> None:
    _command(turn, f"{'sensitive' if sensitive else 'viewing'} {'on' if on.lower() == 'allow' else 'off'}")


@capability.phrase(
    r"show(?: me)? the (?:(?P<record>access record)|(?:organi[sz]ation(?:'s)?|memory) (?:settings|limits))"
)
def _show_by_words(turn: Turn, record: str) -> None:
    _command(turn, "record" if record else "")


@capability.action("organization.set")
def _set(turn: Turn, name: str, value: str) -> None:
    before: object
    if name == "fields":
        before = organization.MOST_FIELDS.get()
        organization.set_most_fields(turn.person, value)
    elif name == "budget":
        before = organization.MOST_TOKENS.get()
        organization.set_most_tokens(turn.person, value)
    else:
        before = organization.MODEL.get() or "default"
        organization.set_model(turn.person, None if value.lower() == "default" else value)
    _show(turn, button(UNDO, "organization.set", name=name, value=str(before)))


@capability.action("organization.grant")
def _grant(turn: Turn, holder: str, agent: str, on: bool) -> None:
    had_it = any((one.id, of.id) == (holder, agent) for one, of in access.grants(turn.person))
    (access.grant if on else access.revoke)(turn.person, roster.person(turn.person, holder), agents.existing(agent))
    _show(turn, button(UNDO, "organization.grant", holder=holder, agent=agent, on=had_it))


@capability.action("organization.switch")
def _switch(turn: Turn, name: str, on: bool) -> None:
    setting, _ = organization.SWITCHES[name]
    undo = button(UNDO, "organization.switch", name=name, on=setting.get())
    organization.switch(turn.person, setting, on=on)
    _show(turn, undo)


def view(turn: Turn, name: str) -> None:
    participant, memories = access.view(turn.caller, name, turn.now)
    entries = [f"{wording.line(items)}\n{wording.kept_because(turn, items)}" for items in wording.by_field(memories)]
    heading = f"What is remembered of {name_of(participant)}"
    parts = [heading, *(entries or ["Nothing."]), "_This look is on the record, which they can see._"]
    turn.say("\n\n".join(parts), about=participant)


def _show(turn: Turn, undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    grants = ", ".join(f"{person.name} for {agent.name}" for person, agent in access.grants(turn.person))
    lines = [
        f"Fields for each agent: at most {organization.MOST_FIELDS.get()}",
        f"Prompt budget: at most {organization.MOST_TOKENS.get():,} tokens",
        f"Model that picks out details: {organization.MODEL.get() or 'the one that each agent talks with'}",
        *(f"{text}: {'on' if setting.get() else 'off'}" for setting, text in organization.SWITCHES.values()),
        f"Grants: {grants or 'none'}",
    ]
    text = "\n".join(["**Organization**", *(f"- {escape(line)}" for line in lines), "", more_in_help("organization")])
    turn.say(text, menu("organization", [], "organization", undo) if undo else None)


@capability.action("organization.record")
def _show_record(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    looks = access.record(turn.person)
    paging = Page(len(looks), page)
    lines = [
        f"- {moment_text(look.at, turn.zone, turn.now)}: "
        + escape(f"{look.viewer} opened {look.subject or 'someone who has left'} ({look.agent})")
        for look in looks[paging.rows]
    ]
    text = "\n".join([f"**Access record**{paging.label}", *lines]) if looks else "Nobody has looked at anyone's memory."
    turn.say(text, menu("the record", paging.buttons("organization.record"), "record"))
