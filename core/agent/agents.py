"""Named agents. They belong to the install: contributors edit them, and every member may use them."""

import re
from collections.abc import Collection

from core.agent.pool import provider_of
from core.errors import Refusal
from core.people import accounts, roles
from core.people.admission import OPEN
from core.people.roles import Role
from models.agent import Agent
from models.keys import INSTALL, keyring
from models.people import Person

COORDINATOR = "coordinator"  # its id, and its name
MOST = 30
LONGEST_INSTRUCTIONS = 4_000


def ensure_coordinator() -> None:
    if Agent.by_id(COORDINATOR) is None:
        Agent.create(id=COORDINATOR, key=keyring.key_for(INSTALL, "agents"), name=COORDINATOR, instructions="")


def get(agent_id: str | None) -> Agent:
    """The coordinator stands in for one that is not named, or is gone."""
    agent = (agent_id and Agent.by_id(agent_id)) or Agent.by_id(COORDINATOR)
    assert agent is not None  # the coordinator is made at the start
    return agent


def existing(agent_id: str) -> Agent:
    agent = get(agent_id)
    if agent.id != agent_id:
        raise Refusal("That agent has been deleted.")
    return agent


def current(person: Person) -> Agent:
    """Whom this person is talking to. A guest gets the agent of the channel that they came by."""
    if person.role == Role.GUEST:
        return get(next(filter(None, (OPEN.get().get(account.channel) for account in accounts.of(person))), None))
    return get(person.agent if may_choose(person) else None)


def may_choose(person: Person) -> bool:
    return person.role != Role.GUEST and not person.single_assistant


def everyone(person: Person) -> list[Agent]:
    if person.role == Role.GUEST:
        raise Refusal("Agents are for members.")
    return sorted(Agent.select(), key=lambda agent: (agent.id != COORDINATOR, agent.name.casefold()))


def named(person: Person, name: str) -> Agent | None:
    wanted = name.casefold().strip(" :,.").removeprefix("the ").removesuffix(" agent").replace(" ", "-")
    known = [] if person.role == Role.GUEST else everyone(person)
    return next((agent for agent in known if agent.name.casefold() == wanted), None)


def switch(person: Person, agent: Agent) -> None:
    if agent.id != COORDINATOR and not may_choose(person):
        raise Refusal("In single-assistant mode everything goes through the coordinator. /agent ensemble ends that.")
    person.change(agent=agent.id)


def create(editor: Person, name: str, instructions: str) -> Agent:
    require_editor(editor)
    if not re.fullmatch(r"[^\W\d_][\w-]{0,31}", name):
        raise Refusal("An agent's name is one word of up to 32 letters, digits or dashes, such as researcher.")
    if named(editor, name):
        raise Refusal(f"There is already an agent called {name}.")
    if Agent.select().count() >= MOST:
        raise Refusal(f"{MOST} agents is the most. Delete one first.")
    agent = Agent.create(key=keyring.key_for(INSTALL, "agents"), name=name, instructions="")
    set_instructions(editor, agent, instructions)
    return agent


def set_instructions(editor: Person, agent: Agent, instructions: str) -> None:
    require_editor(editor)
    if len(instructions) > LONGEST_INSTRUCTIONS:
        raise Refusal(f"Instructions can be at most {LONGEST_INSTRUCTIONS:,} characters long.")
    agent.change(instructions=instructions)


def set_model(editor: Person, agent: Agent, model: str | None, install_model: str | None) -> None:
    require_editor(editor)
    if model is not None:
        check_model(editor, model, install_model)
    agent.change(model=model)


def check_model(editor: Person, model: str, install_model: str | None) -> None:
    if not re.fullmatch(r"[\w.-]+/\S{1,200}", model):
        raise Refusal("Name a model as provider/name, such as anthropic/claude-sonnet-4-5, or say default.")
    leaves_provider = provider_of(model) == "local" or provider_of(model) != provider_of(install_model or "")
    if leaves_provider and not roles.is_admin(editor):
        raise Refusal("That would send people's words to another provider, which only an admin may choose.")


def set_tools(editor: Person, agent: Agent, tools: Collection[str] | None, known: Collection[str]) -> None:
    require_editor(editor)
    if unknown := sorted(set(tools or ()) - set(known)):
        raise Refusal(f"There is no tool called {unknown[0]}. Choose from {', '.join(known)}, or say all or none.")
    agent.change(tools=None if tools is None else " ".join(tools))


def check_deletable(editor: Person, agent: Agent) -> None:
    require_editor(editor)
    if agent.id == COORDINATOR:
        raise Refusal("The coordinator can be edited, but not deleted.")
    if agent.id in OPEN.get().values():
        raise Refusal("Guests talk to that agent. Give their channel another first, with /guests open.")


def delete(editor: Person, agent: Agent) -> None:
    check_deletable(editor, agent)
    agent.delete_instance()


def has_tool(agent: Agent, name: str) -> bool:
    return agent.tools is None or name in agent.tools.split()


def may_edit(person: Person) -> bool:
    return roles.outranks(person, Role.MEMBER)


def require_editor(person: Person) -> None:
    if not may_edit(person):
        raise Refusal("Only a contributor, an admin or the owner can change agents.")
