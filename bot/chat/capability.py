"""How a capability plugs into chat: its commands, phrases, buttons, model tools, workers and part of the briefing."""

import functools
import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import TypeVar

from bot.chat.handoff import Unanswered
from bot.chat.turn import Install, Turn
from core.agent.claims import Fact
from core.agent.tools import Result, Tool
from core.delivery.cards import Button
from core.errors import Refusal
from core.people import roles
from core.people.roles import Role
from core.worker import Worker
from models.agent import Agent
from models.people import Person

Listener = Callable[[Turn, str], bool]  # returns whether it has dealt with the text
Section = Callable[[Turn], tuple[str, list[str]]]  # a heading and its lines, in Markdown; no lines, no section
_Handler = Callable[[Turn, str], None]
_Action = TypeVar("_Action", bound=Callable[..., bool | None])
_ToolHandler = TypeVar("_ToolHandler", bound=Callable[..., Result])

_OPENING = r"(?:(?:hey|hi|ok|okay|oh|oops|no|sorry|wait|actually|please|pls|troth|can you|could you)[,.!]? )*"
_CLOSING = r"(?:[,.!?]{0,3} (?:please|pls|thanks|thank you|instead))*"


@functools.lru_cache(maxsize=1)  # every phrase asks, in turn
def _tidied(text: str) -> str:
    return " ".join(text.replace("’", "'").split()).rstrip(" .!?")


def _always(_: Turn) -> bool:
    return True


def _any_call(*_: object, **__: object) -> str:
    return ""


@dataclass(frozen=True)
class Command:
    name: str  # for another name of a command, that command's
    summary: str | None
    run: _Handler
    usage: str  # an example a line, which works as it stands, but for a remark in brackets
    for_admins: str  # more of those
    bare: re.Pattern[str]  # what may follow its name where commands have no slash
    addressed: re.Pattern[str]  # and where the message is known to be a command, but not whether it is this one
    role: Role  # the least that it is shown to. Only guests are stopped by this; `core` decides about the rest

    def is_for(self, person: Person) -> bool:
        return Role(person.role).rank >= self.role.rank

    def how_to(self, person: Person) -> str:
        lines = [*self.usage.splitlines(), *self.for_admins.splitlines() * roles.is_admin(person)]
        return "\n- ".join(["Try:", *lines]) if lines else ""


@dataclass(frozen=True)
class Offer:
    """A tool, and when the model is shown it."""

    tool: Tool
    run: Callable[..., Result]
    applies: Callable[[Turn], bool] = _always
    for_guests: bool = False
    # Given a call's arguments: the recipient that an unattended run's approval must name, or None if it needs none.
    approval: Callable[..., str | None] = _any_call
    kit: str = ""  # without one, it is in every prompt
    asks_first: bool = False  # each call waits for the person's tap
    guards_itself: bool = False  # it sees to outside text in its own way, so that is no reason to ask first
    repeatable: bool = False  # it only reads, so a lead may call it again with nobody there
    adds: Sequence[str] = ()  # it only adds something of the person's own, with Undo, worded by these arguments
    defaults: Mapping[str, str] = field(default_factory=dict)  # the person's, for arguments that are left out

    @property
    def only_reads(self) -> bool:
        return not (self.tool.acts or self.asks_first)


@dataclass(frozen=True)
class Kit:
    """Tools that a model is shown together, when a request matches `cue` or it asks for them. Guests get none."""

    name: str
    summary: str  # a few words, which are in every prompt
    cue: re.Pattern[str]
    applies: Callable[[Turn], bool] = _always  # asked in every model turn, so keep it cheap
    offers: Callable[[Turn], Iterable[Offer]] = lambda _: ()  # besides those registered for it


@dataclass(frozen=True)
class Context:
    """What the model is told before a turn, and so may say without a tool."""

    text: str
    facts: Sequence[Fact] = ()


@dataclass
class Capability:
    commands: dict[str, Command] = field(default_factory=dict)
    forerunners: list[tuple[str, Listener]] = field(default_factory=list)  # each with the command that it goes ahead of
    listeners: list[Listener] = field(default_factory=list)
    actions: dict[str, Callable[..., bool | None]] = field(default_factory=dict)
    tools: dict[str, Offer] = field(default_factory=dict)
    kits: list[Kit] = field(default_factory=list)
    stocks: list[Callable[[Turn], Iterable[Kit]]] = field(default_factory=list)  # kits that come and go
    contexts: list[Callable[[Turn, Agent], Context]] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    memory_sections: list[Section] = field(default_factory=list)
    alerts: list[Callable[[Turn], None]] = field(default_factory=list)
    edit_handlers: list[_Handler] = field(default_factory=list)
    workers: list[Callable[[Install], Worker]] = field(default_factory=list)
    sweeps: list[Callable[[datetime], None]] = field(default_factory=list)  # each minute, in a transaction

    @classmethod
    def of(cls, *parts: "Capability") -> "Capability":
        """Several as one. Listeners are tried, and sections shown, in this order."""
        whole = cls()
        for part in parts:
            for name in (each.name for each in fields(cls)):
                ours, theirs = getattr(whole, name), getattr(part, name)
                (ours.update if isinstance(ours, dict) else ours.extend)(theirs)
        return whole

    def command(
        self,
        name: str,
        summary: str | None,
        *,
        usage: str = "",
        for_admins: str = "",
        bare: str = "",
        addressed: str = "",
        role: Role = Role.MEMBER,
        like: str = "",
    ) -> Callable[[_Handler], _Handler]:
        """Handle `/name`. The handler gets the rest of the line. One with no summary is `like` one that has.

        Where commands have no slash, the name alone is one, and so is the name before anything that `bare` matches.
        After Slack's /troth, so is the name before what `addressed` matches. Phrases call what this returns. From a
        guest, the words for a member's command are talk: "quiet hours" may well be a question for the shop.
        """
        takes = [re.compile(f"(?is)(?:help|{pattern})?") for pattern in (bare, f"{bare}|{addressed}")]

        def register(handler: _Handler) -> _Handler:
            self.commands[name] = Command(like or name, summary, handler, usage, for_admins, takes[0], takes[1], role)

            def by_words(turn: Turn, rest: str) -> None:
                if turn.person.role == Role.GUEST != role:
                    raise Unanswered(lambda turn: turn.say("That is for members. /help shows what you can do."))
                handler(turn, rest)

            return by_words

        return register

    def ahead_of(self, command: str) -> Callable[[Listener], Listener]:
        """Have first call on another capability's command, for things of one's own. It gets the rest of the line."""

        def register(handler: Listener) -> Listener:
            self.forerunners.append((command, handler))
            return handler

        return register

    def run_command(self, turn: Turn, name: str, rest: str) -> None:
        if rest.lower() in ("help", "?"):
            self.explain(turn, self.commands[name].name)
        elif not any(handler(turn, rest) for command, handler in self.forerunners if command == name):
            self.commands[name].run(turn, rest)

    def explain(self, turn: Turn, name: str, opening: str = "") -> None:
        turn.only_looked = True
        command = self.commands[name]
        turn.say(f"{opening or f'/{name}: {command.summary}.'} {command.how_to(turn.person)}".strip())

    def listener(self, handler: Listener) -> Listener:
        self.listeners.append(handler)
        return handler

    def phrase(self, pattern: str, *, longest: int = 200) -> Callable[[_Action], _Action]:
        """Handle a message that is just this, give or take politeness.

        Named groups become arguments. The handler may return False to pass the message on.
        """
        whole = re.compile(f"{_OPENING}(?:{pattern}){_CLOSING}", re.IGNORECASE)

        def register(handler: _Action) -> _Action:
            def listen(turn: Turn, text: str) -> bool:
                if len(text) > longest:
                    return False
                match = whole.fullmatch(_tidied(text))
                return match is not None and handler(turn, **match.groupdict("")) is not False

            self.listeners.append(listen)
            return handler

        return register

    def action(self, name: str) -> Callable[[_Action], _Action]:
        """Handle a button, whose `args` become arguments. The name is stored in cards, so it outlives the code.

        One that a card `awaits` also gets `text`, and returns whether that was an answer.
        """

        def register(handler: _Action) -> _Action:
            self.actions[name] = handler
            return handler

        return register

    def kit(self, name: str, summary: str, cue: str, applies: Callable[[Turn], bool] = _always) -> str:
        self.kits.append(Kit(name, summary, re.compile(cue, re.IGNORECASE), applies))
        return name

    def kits_for(self, turn: Turn) -> list[Kit]:
        return [
            kit for kit in (*self.kits, *(kit for stock in self.stocks for kit in stock(turn))) if kit.applies(turn)
        ]

    def offers_in(self, turn: Turn, kit: Kit) -> Iterator[Offer]:
        yield from (offer for offer in self.tools.values() if offer.kit == kit.name)
        yield from kit.offers(turn)

    def offer(self, turn: Turn, name: str) -> Offer:
        """A tool, for a call that was set or asked about some time ago."""
        loose = [offer for offer in self.tools.values() if not offer.kit]
        for offer in (*loose, *(one for kit in self.kits_for(turn) for one in self.offers_in(turn, kit))):
            if offer.tool.name == name and offer.applies(turn) and (offer.for_guests or turn.person.role != Role.GUEST):
                return offer
        raise Refusal(f"The tool {name} is no longer available, so nothing was done.")

    def tool(
        self,
        description: str,
        *,
        acts: bool,
        kit: str = "",
        applies: Callable[[Turn], bool] = _always,
        for_guests: bool = False,
        approval: Callable[..., str | None] = _any_call,
        asks_first: bool = False,
        guards_itself: bool = False,
        repeatable: bool = False,
        adds: Sequence[str] = (),
        **parameters: str,
    ) -> Callable[[_ToolHandler], _ToolHandler]:
        """Offer the function to the model under its own name. A parameter that has a default is optional.

        One that `acts` sends its own receipt. One that must wait for something raises `Deferred`.
        """

        def register(handler: _ToolHandler) -> _ToolHandler:
            declared = inspect.signature(handler).parameters.values()
            optional = frozenset(each.name for each in declared if each.default is not each.empty)
            tool = Tool(handler.__name__, description, parameters, optional, acts)
            self.tools[tool.name] = Offer(
                tool, handler, applies, for_guests, approval, kit, asks_first, guards_itself, repeatable, adds
            )
            return handler

        return register

    def context(self, handler: Callable[[Turn, Agent], Context]) -> Callable[[Turn, Agent], Context]:
        self.contexts.append(handler)
        return handler

    def section(self, handler: Section) -> Section:
        self.sections.append(handler)
        return handler

    def memory_section(self, handler: Section) -> Section:
        """A part of /memory, which is shown only in private."""
        self.memory_sections.append(handler)
        return handler

    def alert(self, handler: Callable[[Turn], None]) -> Callable[[Turn], None]:
        """See every message, whoever answers it, and say what can't wait for a model. It may be seen twice."""
        self.alerts.append(handler)
        return handler

    def on_edit(self, handler: _Handler) -> _Handler:
        self.edit_handlers.append(handler)
        return handler


def misused(turn: Turn, name: str) -> None:
    """The one answer to words that a command doesn't take."""
    turn.install.face.explain(turn, name, "I didn't follow that.")


def more_in_help(name: str) -> str:
    return f"/{name} help shows what else you can say."


def button(label: str, action: str, **args: object) -> Button:
    return Button(label, action, args)
