"""The whole chat face. A new capability is one more entry in `FACE`."""

from bot.chat import buttons, people, tasks, timezone, trouble
from bot.chat.buttons import Buttons
from bot.chat.capability import Capability
from bot.chat.turn import Turn
from core.people import roles

_basics = Capability()
_FOR_ADMINS = {"people", "status"}


@_basics.command("help", "What I can do")
@_basics.command("start", None)
def _help(turn: Turn, _: str) -> None:
    examples = "\n".join(f"- {example}" for example in FACE.examples)
    commands = [
        f"/{name}: {summary}" for name, summary in menu() if roles.is_admin(turn.person) or name not in _FOR_ADMINS
    ]
    rest = "Anything else goes to the model." if turn.install.model_name else "There is no model, so I can't chat."
    turn.say(
        f"I'm Troth. Say it in plain words:\n{examples}\n\n"
        f"I read these in English. {rest} To press a button you can also type its label or number.\n\n"
        + "\n".join(commands)
    )


@_basics.phrase(r"help|what can you do")
def _help_by_words(turn: Turn) -> None:
    _help(turn, "")


@_basics.command("undo", "Take back the last change")
def _undo(turn: Turn, _: str) -> None:
    Buttons(FACE.actions).undo(turn)


@_basics.phrase(r"undo(?: that| it| the last one)?")
def _undo_by_words(turn: Turn) -> None:
    _undo(turn, "")


def menu() -> list[tuple[str, str]]:
    return [(name, command.summary) for name, command in FACE.commands.items() if command.summary]


FACE = Capability.of(
    tasks.capability,
    timezone.capability,
    _basics,
    people.capability,
    trouble.capability,
    buttons.capability,
)
