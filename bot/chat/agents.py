"""/agent: creating, editing and switching between agents."""

import re

from bot.chat.buttons import UNDO, confirm, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.paging import Page
from bot.chat.turn import Turn, first_word, quoted
from core.agent import agents
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.memory import schemas
from core.schedule import holds
from core.text import counted, shorten
from models.agent import Agent

capability = Capability()
_VERBS = {"list", "new", "create", "add", "use", "switch", "show", "edit", "delete", "remove", "single", "ensemble"}
_NAME_AND_INSTRUCTIONS = re.compile(r"([\w-]+(?: [\w-]+){1,2}(?=:)|[^\s:,]+)[:,]?\s*(.*)", re.DOTALL)
_USAGE = """\
/agent new researcher: Be thorough, and say what you are unsure of
/agent use researcher (or show, delete)
/agent edit researcher instructions Be brief
/agent edit researcher model default (or PROVIDER/NAME)
/agent edit researcher tools all (or none, or their names)
/agent single (or ensemble)"""


@capability.command("agent", "Create, edit and switch agents", usage=_USAGE, bare=rf"(?:{'|'.join(_VERBS)})\b.*")
def _command(turn: Turn, rest: str) -> None:
    agents.everyone(turn.person)  # refuses guests
    turn = turn.step_aside()
    verb, rest = first_word(rest)
    match verb:
        case "" | "list":
            _list(turn)
        case "new" | "create" | "add" if named := _NAME_AND_INSTRUCTIONS.fullmatch(rest):
            _create(turn, named[1].replace(" ", "-"), named[2])
        case "use" | "switch" if rest:
            _switch(turn, agent_called(turn, rest.removeprefix("to ")).id)
        case "show" if rest:
            _show(turn, agent_called(turn, rest))
        case "edit" if change := re.fullmatch(r"(?is)(\S+?):? +(instructions|model|tools):?\s*(.*)", rest):
            _edit(turn, agent_called(turn, change[1]).id, change[2].lower(), change[3].strip())
        case "delete" | "remove" if rest:
            _ask_to_delete(turn, agent_called(turn, rest))
        case "single" | "ensemble":
            _set_mode(turn, single=verb == "single")
        case _ if not rest and verb not in _VERBS:
            _switch(turn, agent_called(turn, verb).id)
        case _:
            misused(turn, "agent")


@capability.phrase(
    r"(?:create|make|add)(?: me)? an? (?:new )?agent(?: called| named)? (?P<name>[\w-]+)"
    r"(?::|,| that| who| to) (?P<instructions>.+?)"
    r"|(?:create|make|add)(?: me)? an? (?:new )?agent (?:called|named) (?P<bare>[\w-]+)",
    longest=agents.LONGEST_INSTRUCTIONS,
)
def _create_by_words(turn: Turn, name: str, instructions: str, bare: str) -> None:
    _command(turn, f"new {name or bare}: {instructions}")


@capability.phrase(r"(?:switch(?: back)? to|(?:let me )?talk to|use) (?P<name>(?:the )?[\w-]+(?: agent)?)")
def _switch_by_words(turn: Turn, name: str) -> bool:
    known = agents.named(turn.person, name) is not None
    if known:
        _command(turn, f"use {name}")
    return known


@capability.phrase(r"(?:list|show)(?: me)? (?:my |the )?agents|(?:what|which) agents (?:are there|do i have)")
def _list_by_words(turn: Turn) -> None:
    _command(turn, "")


@capability.phrase(r"(?:switch(?: back)? to|use|turn on) (?P<mode>single|ensemble)(?:[- ]assistant)? mode")
def _mode_by_words(turn: Turn, mode: str) -> None:
    _command(turn, mode)


@capability.action("agent.switch")
def _switch(turn: Turn, agent: str) -> None:
    chosen = agents.get(agent)
    undo = button(UNDO, "agent.switch", agent=agents.current(turn.person).id)
    agents.switch(turn.person, chosen)
    turn.say(f"You're talking to **{escape(chosen.name)}**.", Face(chosen.name, [undo], "switching"))


@capability.action("agent.edit")
def _edit(turn: Turn, agent: str, field: str, value: str) -> None:
    found = agents.existing(agent)
    before = {"instructions": found.instructions, "model": found.model or "default", "tools": _tools(found)}[field]
    if field == "instructions":
        agents.set_instructions(turn.person, found, value)
    elif field == "model":
        model = None if value.lower() == "default" else value
        agents.set_model(turn.person, found, model, turn.install.models.name_for(None))
    else:
        names = re.findall(r"[^\s,;]+", value.lower())
        tools = None if names == ["all"] else [] if names == ["none"] else names or ["nothing"]
        face = turn.install.face
        agents.set_tools(turn.person, found, tools, [*face.tools, *(kit.name for kit in face.kits_for(turn))])
    _show(turn, found, "Changed: ", button(UNDO, "agent.edit", agent=agent, field=field, value=before))


@capability.action("agent.delete")
def _delete(turn: Turn, agent: str) -> None:
    found = agents.existing(agent)
    name = found.name
    agents.delete(turn.person, found)
    turn.say(f"Deleted the agent {escape(name)}.")


@capability.action("agent.unmake")
def _unmake(turn: Turn, agent: str) -> None:
    """By the time Undo is tapped, it may have come to remember things."""
    found = agents.existing(agent)
    if schemas.stored(found):
        _ask_to_delete(turn, found)
    else:
        _delete(turn, agent)


@capability.action("agent.mode")
def _set_mode(turn: Turn, single: bool) -> None:
    if single == turn.person.single_assistant:
        raise Refusal(f"You are already in {'single-assistant' if single else 'ensemble'} mode.")
    affected = holds.set_single_assistant(turn.person, single, turn.now)
    text = (
        "Single-assistant mode: everything goes through the coordinator."
        if single
        else "Ensemble mode: all agents work for you."
    )
    if affected:
        titles = ", ".join(quoted(task.title, 40) for task in affected[:10]) + ", …" * (len(affected) > 10)
        fate = "paused until you switch back" if single else "restored"
        text += f" {counted(len(affected), 'task')} of other agents {fate}: {titles}."
    turn.say(text, Face("mode", [button(UNDO, "agent.mode", single=not single)], subject="mode"))


def _create(turn: Turn, name: str, instructions: str) -> None:
    if name.lower() in _VERBS:
        raise Refusal(f"“{name}” is one of this command's own words. Choose another name.")
    agent = agents.create(turn.person, name, instructions)
    _show(turn, agent, "New agent: ", button(UNDO, "agent.unmake", agent=agent.id))


def _ask_to_delete(turn: Turn, agent: Agent) -> None:
    agents.check_deletable(turn.person, agent)
    stored = schemas.stored(agent)
    question = (
        f"Delete the agent {escape(agent.name)}? Everyone's tasks for it wait until they are given another agent."
        + f" The {counted(stored, 'value')} that it remembers of people would be deleted." * bool(stored)
    )
    confirm(turn, question, button("Delete", "agent.delete", agent=agent.id), agent.name)


@capability.action("agent.list")
def _list(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    everyone, current = agents.everyone(turn.person), agents.current(turn.person)
    paging = Page(len(everyone), page)
    lines = [
        f"- **{escape(agent.name)}**{' (current)' * (agent.id == current.id)}"
        + (f": {escape(shorten(agent.instructions, 80))}" if agent.instructions else "")
        for agent in everyone[paging.rows]
    ]
    mode = "single-assistant" if turn.person.single_assistant else "ensemble"
    others = [agent for agent in everyone[paging.rows] if agent.id != current.id and agents.may_choose(turn.person)]
    face = menu("agents", [*map(_talk_to, others), *paging.buttons("agent.list")], "agents")
    turn.say("\n".join([f"**Agents** ({mode} mode){paging.label}", *lines, "", more_in_help("agent")]), face)


def _show(turn: Turn, agent: Agent, news: str = "", *buttons: Button) -> None:
    turn.only_looked = not news
    model = agent.model or f"default ({turn.install.models.name_for(None) or 'none'})"
    lines = [f"Instructions: {agent.instructions or 'none'}", f"Model: {model}", f"Tools: {_tools(agent)}"]
    text = "\n".join([f"{news}**{escape(agent.name)}**", *map(escape, lines)])
    turn.say(text, Face(agent.name, [_talk_to(agent), *buttons], subject=agent.id, menu=not news))


def _talk_to(agent: Agent) -> Button:
    return button(f"Talk to {agent.name}", "agent.switch", agent=agent.id)


def _tools(agent: Agent) -> str:
    return "all" if agent.tools is None else agent.tools.replace(" ", ", ") or "none"


def agent_called(turn: Turn, name: str) -> Agent:
    agent = agents.named(turn.person, name)
    if agent is None:
        raise Refusal(f"There is no agent called “{shorten(name, 40)}”. /agent lists them.")
    return agent
