"""/help: examples first, then a page for each topic and each command. Nobody is shown what they may not use."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.chat import people
from bot.chat.capability import Capability, Command, button
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Button, Face
from core.people.roles import Role

capability = Capability()


@dataclass(frozen=True)
class Topic:
    title: str
    commands: str  # their names, the most used first
    examples: Sequence[str]  # none needs a model to be understood


TOPICS = {
    "reminders": Topic(
        "Reminders",
        "remind tasks briefing undo",
        [
            "remind me Friday at 3pm to call the bank",
            "actually make it 4pm",
            "cancel that",
            "remind me every weekday at 8 to take my tablets, and keep reminding me until I tap Done",
            "what are my reminders?",
            "brief me",
        ],
    ),
    "agents": Topic(
        "Agents and routines",
        "agent routines runs usage imported",
        [
            "every Monday at 9, suggest three dinners for the week",
            "create a routine called bedtime: say lock the door; wait 10 minutes; say lights out",
            "how did my tasks go?",
        ],
    ),
    "watches": Topic(
        "Watches",
        "watches leads activity",
        ["tell me when https://example.org/prices changes", "what are you watching?", "quiet hours 11pm to 7am"],
    ),
    "memory": Topic(
        "Memory",
        "memory forget pause resume learn recall note notes export erase",
        [
            "what do you remember about me?",
            "remember that I prefer morning flights",
            "note to self: the spare key is in the shed",
            "search my notes for the spare key",
        ],
    ),
    "projects": Topic(
        "Projects",
        "projects goals prepare",
        ["new project: Paint the hall", "add a criterion: walls painted", "new goal: renew my passport by 1 March"],
    ),
    "connections": Topic(
        "Calendar, mail and skills",
        "connect calendar mail skills send",
        ["connect my calendar", "what's on my calendar tomorrow?", "remind me 30 min before my dentist appointment"],
    ),
    "settings": Topic(
        "Settings", "timezone settings link web help", ["my time zone is Lisbon", "link another account"]
    ),
    "admin": Topic("People and admin", "people guests fields organization status hosts", []),
}
NAMES = [name for topic in TOPICS.values() for name in topic.commands.split()]
_FIRST = ("reminders", "agents", "watches", "memory", "projects")  # the topics whose first example opens /help
_IN_GROUPS = ("reminders", "agents", "watches")  # the others are private
_FOR_GUESTS = """\
Ask me in plain words. You can also say:
- remind me Friday at 3pm to call the bank
- what are my reminders?
- my time zone is Lisbon
- talk to a person
- what do you remember about me?

I keep our conversation for 24 hours, and other things about you only if you agree."""
_SUBJECTS = "|".join([*TOPICS, *NAMES, "all", "commands"])


@capability.command(
    "help",
    "What I can do",
    usage="/help reminders (or another topic)\n/help tasks (or another command)\n/help all",
    bare=_SUBJECTS,
    role=Role.GUEST,
)
def _command(turn: Turn, rest: str) -> None:
    turn.only_looked = True
    commands, word = turn.install.face.commands, rest.lower().strip("/ ?.")
    command = commands.get(word) or commands.get(f"{word}s") or commands.get(word.removesuffix("s"))
    if word in ("all", "commands"):
        _show_all(turn)
    elif word in _topics(turn):
        _show_topic(turn, word)
    elif command and command.is_for(turn.person):
        turn.install.face.explain(turn, command.name)
    else:
        _introduce(turn, f"I have no help on {quoted(rest, 40)}." if word else "")


@capability.command("start", None, like="help", role=Role.GUEST)
def _start(turn: Turn, _: str) -> None:
    _command(turn, "")


@capability.phrase(rf"help(?: (?:with|on|for))? (?P<subject>{_SUBJECTS})|help|what can you do|(?P<all>commands)")
def _by_words(turn: Turn, **asked: str) -> None:
    _command(turn, asked["subject"] or asked["all"])


@capability.phrase(r"(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| troth)?|(?:hello, )?who are you")
def _greeted(turn: Turn) -> bool:
    """With no model, this is likely someone's first message, and deserves better than being told so."""
    if turn.install.models.default is None:
        _command(turn, "")
    return turn.install.models.default is None


def _introduce(turn: Turn, opening: str) -> None:
    if turn.person.role == Role.GUEST:
        turn.say(_FOR_GUESTS)
        return
    examples = [TOPICS[name].examples[0] for name in (_IN_GROUPS if turn.caller.in_group else _FIRST)]
    buttons = [*map(_button, _topics(turn)), button("All commands", "help.all").kept()]
    has_model = turn.install.models.default is not None
    notes = [
        "I read these in English.",
        "Other languages, and anything else, go to the model." if has_model else "There is no model, so I can't chat.",
        *["To press a button you can also type its label."]
        * (not turn.channel.shows_numbers([one.label for one in buttons])),
        *["To send me a file, type `/attach PATH`."] * turn.channel.is_console,
        "What is set here belongs to this group, and I answer private matters in private."
        if turn.caller.in_group
        else people.history_note(turn.person),
    ]
    parts = [opening, _listed("I'm Troth. Say it in plain words:", examples), " ".join(notes)]
    _say(turn, parts, buttons)


@capability.action("help.topic")
def _press_topic(turn: Turn, topic: str) -> None:
    """Where commands have no slash, "memory" is the command, although a topic has that label."""
    name = turn.words.lower()
    if turn.channel.bare_commands and name in turn.install.face.commands and turn.replied_to is None:
        turn.install.face.run_command(turn, name, "")
    else:
        _show_topic(turn, topic)


def _show_topic(turn: Turn, topic: str) -> None:
    found = TOPICS[topic]
    parts = [
        f"**{found.title}**",
        _listed("You can say:", found.examples),
        _listed("Commands:", [f"/{one.name}: {one.summary}" for one in _commands(turn, found)]),
    ]
    namesake = turn.install.face.commands.get(topic)
    parts.append(namesake.how_to(turn.person) if namesake else "After any of them, “help” shows what it takes.")
    _say(turn, parts, [])


@capability.action("help.all")
def _show_all(turn: Turn) -> None:
    listed = [(topic.title, _commands(turn, topic)) for topic in TOPICS.values()]
    lines = [f"**{title}:** {', '.join(f'/{one.name}' for one in found)}" for title, found in listed if found]
    _say(turn, ["\n".join(lines), "After any of them, “help” shows what it takes."], [])


def _topics(turn: Turn) -> list[str]:
    """The examples are a member's."""
    return [name for name, topic in TOPICS.items() if turn.person.role != Role.GUEST and _commands(turn, topic)]


def _commands(turn: Turn, topic: Topic) -> list[Command]:
    commands = [turn.install.face.commands[name] for name in topic.commands.split()]
    return [one for one in commands if one.is_for(turn.person)]


def _button(topic: str) -> Button:
    return button(TOPICS[topic].title, "help.topic", topic=topic).kept()


def _listed(opening: str, lines: Sequence[str]) -> str:
    return "\n- ".join([opening, *lines]) if lines else ""


def _say(turn: Turn, parts: Sequence[str], buttons: Sequence[Button]) -> None:
    turn.only_looked = True
    turn.say("\n\n".join(filter(None, parts)), Face("help", buttons, "help", menu=True) if buttons else None)
