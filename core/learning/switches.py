"""A person's settings for learning. The master switch and the model's Off stop different things."""

import os
from collections.abc import Collection
from datetime import datetime
from enum import StrEnum
from urllib.parse import urlsplit

from core.agent import agents
from core.agent.model import ModelSettings
from core.agent.pool import Pool, provider_of
from core.attention import activity, manner
from core.errors import Refusal
from core.learning import decisions
from core.memory import schemas
from core.outside.addresses import is_loopback
from core.people.choices import Choice
from core.people.roles import Caller, Role
from core.signals import Signal
from models.agent import Agent
from models.people import Person


class Source(StrEnum):
    TOOLS = "tools"
    CALENDAR = "calendar"
    CONVERSATION = "conversation"

    @property
    def label(self) -> str:
        return {"tools": "Tool activity", "calendar": "Calendar patterns"}.get(self, "Conversation summaries")

    @property
    def meaning(self) -> str:
        return {
            Source.TOOLS: "which tools I used for you and whether they worked, but never what they gave",
            Source.CALENDAR: "the kind and time of each event in the week ahead",
            Source.CONVERSATION: "the opening of what you write to me, and the preferences that you state",
        }[self]


OFF, SAME = "off", "same"
RETENTIONS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "One year"}
INITIATIVES = {False: "Suggest first", True: "Act when safe + show receipt"}
WHAT_IS_STORED = (
    "With it on, I keep the preferences that you state, and for {days} days short digests of what you write to me, "
    "which tools I use, and what kind of events your calendar has. From those I guess at facts, for you to confirm or "
    "remove, and make offers. I keep nothing of mail, files, pages or passwords, and it is all yours alone."
)
WHAT_IS_SENT = (
    "It is shown the digests, the facts so far and the names of what you have set up. Only one that stays on this "
    "machine sees the titles of events. If it can't be reached, I never use another."
)
WHAT_IS_SAFE = (
    "I may then start a reviewed skill's private, informational watch for something that you like, with a receipt that "
    "stops it. Everything else still asks first."
)
LEARNS: Choice[bool | None] = Choice("learns", None)  # None until the set-up has been answered
MODEL = Choice("reflection_model", SAME)
SOURCES: Choice[list[str]] = Choice("learning_sources", list(Source))
RETENTION = Choice("observation_days", 30)
ACTS_WHEN_SAFE = Choice("safe_initiative", default=False)
changed = Signal[[Person, datetime]]()
# Where litellm looks for a server when it is given no address.
_DEFAULT_ADDRESS = dict.fromkeys(("ollama", "ollama_chat"), ("OLLAMA_API_BASE", "http://localhost:11434")) | {
    "lm_studio": ("LM_STUDIO_API_BASE", ""),
    "hosted_vllm": ("HOSTED_VLLM_API_BASE", ""),
    "llamafile": ("LLAMAFILE_API_BASE", "http://127.0.0.1:8080"),
}


def is_on(person: Person) -> bool:
    return bool(LEARNS.get(person)) and person.role != Role.GUEST


def is_set_up(person: Person) -> bool:
    """Of anyone else nothing is held, so there is no need to look."""
    return LEARNS.get(person) is not None


def is_active(person: Person) -> bool:
    return is_on(person) and not person.memory_paused


def require_active(person: Person) -> None:
    if not is_on(person):
        raise Refusal("Learn about me is off. /learn turns it on.")
    if person.memory_paused:
        raise Refusal("Remembering is paused. /resume starts it again.")


def is_personal(caller: Caller, agent: Agent) -> bool:
    """Whether this is a conversation that may be learned from, and may be told what was learned."""
    return not caller.in_group and caller.person.role != Role.GUEST and not schemas.keeps_briefly(agent)


def applies(caller: Caller, agent: Agent) -> bool:
    return is_active(caller.person) and is_personal(caller, agent)


def switch(person: Person, now: datetime, *, on: bool) -> None:
    if LEARNS.get(person) != on:
        LEARNS.set(person, on)
        _note(person, f"Learn about me: {'on' if on else 'off'}.", now)


def choose_sources(person: Person, wanted: Collection[str], now: datetime) -> None:
    if not set(wanted) <= set(Source):
        raise Refusal(f"The sources are {', '.join(Source)}.")
    chosen = [one for one in Source if one in wanted]
    if chosen != SOURCES.get(person):
        SOURCES.set(person, list(chosen))
        _note(person, f"Sources: {', '.join(one.label.lower() for one in chosen) or 'none'}.", now)


def choose_retention(person: Person, days: int, now: datetime) -> None:
    if days not in RETENTIONS:
        raise Refusal("Observations are kept for 7, 30, 90 or 365 days.")
    if days != RETENTION.get(person):
        RETENTION.set(person, days)
        _note(person, f"Observations are kept for {days} days.", now)


def choose_engagement(person: Person, style: str, now: datetime) -> None:
    if style.lower() != manner.engagement(person):
        manner.set_engagement(person, style)
        activity.reconsider(person, now)
        _note(person, f"Engagement: {style.title()}.", now)


def choose_initiative(person: Person, now: datetime, *, acts: bool) -> None:
    if acts != ACTS_WHEN_SAFE.get(person):
        ACTS_WHEN_SAFE.set(person, acts)
        _note(person, f"Safe initiative: {INITIATIVES[acts]}.", now)


def model_of(person: Person, pool: Pool) -> str | None:
    """The one model that may be asked for this person in the background. There is never another to fall back on."""
    return chosen_model(person, pool) if is_on(person) else None


def coordinator_model(pool: Pool) -> str | None:
    return pool.name_for(agents.get(None).model)


def configured(person: Person, pool: Pool) -> list[str]:
    names = [pool.name_for(None), *(agent.model for agent in agents.everyone(person))]
    return list(dict.fromkeys(filter(None, names)))


def choose_model(person: Person, wanted: str, pool: Pool, now: datetime) -> None:
    """A member picks among the models that are in use here. An editor may name another, as for an agent."""
    if wanted not in (OFF, SAME, *configured(person, pool)):
        if not agents.may_edit(person):
            raise Refusal(f"Choose from: {', '.join([OFF, SAME, *configured(person, pool)])}.")
        agents.check_model(person, wanted, pool.name_for(None))
    if wanted != MODEL.get(person):
        MODEL.set(person, wanted)
        _note(person, f"Reflection model: {wanted}.", now)


def chosen_model(person: Person, pool: Pool) -> str | None:
    """The one that would reflect if learning were on."""
    chosen = MODEL.get(person)
    return {OFF: None, SAME: coordinator_model(pool)}.get(chosen, chosen)


def stays_here(settings: ModelSettings) -> bool:
    """Ollama passes its "cloud" models on to its own servers."""
    if provider_of(settings.name) == "local":
        return True
    if settings.name.endswith((":cloud", "-cloud")):
        return False
    try:
        return is_loopback(_host(settings))
    except ValueError:
        return False


def privacy_line(name: str, pool: Pool) -> str:
    settings = pool.settings_for(name)
    if stays_here(settings):
        return "stays on this machine"
    host = _host(settings)
    return f"is sent to {host if host and not name.endswith('cloud') else provider_of(name)}, over the network"


def _note(person: Person, summary: str, now: datetime) -> None:
    decisions.record(person, summary, now)
    changed.send(person, now)


def _host(settings: ModelSettings) -> str:
    variable, default = _DEFAULT_ADDRESS.get(provider_of(settings.name), ("", ""))
    return urlsplit(settings.api_base or os.environ.get(variable) or default).hostname or ""
