"""/guests: the owner opens channels to guests, and staff answer them."""

from bot.chat.agents import agent_called
from bot.chat.buttons import LEAVE, UNDO, menu
from bot.chat.capability import Capability, button, misused, more_in_help
from bot.chat.guests import handover, naming
from bot.chat.paging import SIZE, Page, bullets
from bot.chat.turn import Turn, first_word
from channels.terminal.channel import Terminal
from core.agent import agents
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people import admission, guests, roles
from core.people.roles import Role
from core.text import shorten
from models.people import Person

capability = Capability()
_MOST_SHOWN = 20
_MOST_BUTTONS = 5
_USAGE = """\
/guests open whatsapp (or open whatsapp and an agent; or close)
/guests staff (in the chat that should get guests who ask for a person)
/guests reply NAME: we open at nine
/guests release NAME
/guests remind NAME Monday 9am your appointment is at 11"""


@capability.command(
    "guests",
    "Open a channel to guests, and answer them",
    usage=_USAGE,
    role=Role.ADMIN,
    bare=r"(?:open|close|staff|reply|release|remind)\b.*",
)
def _command(turn: Turn, rest: str) -> None:
    verb, rest = first_word(rest)
    if verb == "staff":
        return _choose_staff_chat(turn, here=rest.lower() != "off")
    if not guests.is_staff(turn.caller) and roles.is_admin(turn.person):
        turn = turn.step_aside()
    guests.everyone(turn.caller)  # refuses all but staff
    match verb:
        case "" | "list":
            _show(turn)
        case "open" if rest:
            _ask_to_open(turn, *first_word(rest))
        case "close" if rest:
            _close(turn, _channel(turn, rest))
        case "reply" if rest:
            handover.answer(turn, *naming.at_start(turn, rest))
        case "release":
            _release(turn, rest)
        case "remind":
            handover.remind(turn, rest)
        case _:
            misused(turn, "guests")
    return None


@capability.phrase(
    r"(?P<verb>open|close) (?P<channel>[\w-]+) (?:to|for) (?:guests|everyone|customers|the public)"
    r"(?:,? (?:with|using) (?P<agent>.+?))?"
)
def _by_words(turn: Turn, verb: str, channel: str, agent: str) -> bool:
    if channel.lower() not in turn.install.channels:
        return False
    _command(turn, f"{verb} {channel} {agent}".strip())
    return True


@capability.phrase(r"(?:make this|this is) the staff (?:chat|channel|group)")
def _staff_by_words(turn: Turn) -> None:
    _choose_staff_chat(turn, here=True)


def _ask_to_open(turn: Turn, channel: str, agent_name: str) -> None:
    roles.require_owner(turn.person)
    channel = _channel(turn, channel)
    agent = agent_called(turn, agent_name.removeprefix("with ")) if agent_name else agents.get(None)
    if channel in admission.OPEN.get():
        return _open(turn, channel, agent.id)
    return turn.say(
        f"Open {turn.install.title_of(channel)} to guests? Anyone who writes there could then talk to "
        f"**{escape(agent.name)}**, learn its instructions and set reminders, at your cost up to the cap in /usage.",
        Face("guests", [button("Open it", "guests.open", channel=channel, agent=agent.id), LEAVE], asks=True),
    )


@capability.action("guests.open")
def _open(turn: Turn, channel: str, agent: str) -> None:
    found = agents.existing(agent)
    undo = _undo(channel)
    guests.open_channel(turn.person, channel, found)
    turn.say(
        f"{turn.install.title_of(channel)} is open to guests, who talk to **{escape(found.name)}**. "
        + _staff_text(turn),
        Face("guests", [undo]),
    )


@capability.action("guests.close")
def _close(turn: Turn, channel: str) -> None:
    undo = _undo(channel)
    guests.close_channel(turn.person, channel)
    text = f"{turn.install.title_of(channel)} is closed to guests. Reminders that are set for them still go out."
    turn.say(text, Face("guests", [undo]))


def _undo(channel: str) -> Button:
    """One that makes the channel what it is now."""
    if agent := admission.OPEN.get().get(channel):
        return button(UNDO, "guests.open", channel=channel, agent=agent)
    return button(UNDO, "guests.close", channel=channel)


def _release(turn: Turn, who: str) -> None:
    meant = [naming.at_start(turn, who)[0]] if who else guests.waiting(turn.caller)
    if not meant:
        raise Refusal("No guest is with staff.")
    if len(meant) == 1:
        handover.release(turn, meant[0].id)
    else:
        turn.say(
            "Which guest?" + " For another, add their name or id." * (len(meant) > _MOST_BUTTONS), _release_menu(meant)
        )


def _release_menu(waiting: list[Person], *more: Button) -> Face:
    buttons = [
        button(f"Release {naming.id_of(one)}", "guests.release", guest=one.id).kept() for one in waiting[:_MOST_BUTTONS]
    ]
    return menu("guests", [*buttons, *more], "guests")


def _choose_staff_chat(turn: Turn, *, here: bool) -> None:
    guests.choose_staff_chat(turn.person, turn.lasting_place if here else None)
    who = " Everyone in it sees what they write, and any member can answer." if turn.caller.in_group else ""
    turn.say(f"Guests who ask for a person come to this chat.{who}" if here else _staff_text(turn))


@capability.action("guests.list")
def _show(turn: Turn, page: int = 1) -> None:
    turn.only_looked = True
    everyone, waiting = guests.everyone(turn.caller), guests.waiting(turn.caller)
    lines = [
        f"{turn.install.title_of(channel)} is open, with {escape(agents.get(agent).name)}."
        for channel, agent in admission.OPEN.get().items()
    ] or ["No channel is open to guests."]
    lines.append(_staff_text(turn))
    paging = Page(everyone.count(), page)
    newest = everyone.order_by(Person.joined_at.desc(), Person.id).paginate(paging.number, SIZE)
    for heading, shown in (("**With staff**", waiting), (f"**All guests, the newest first**{paging.label}", newest)):
        if labels := [naming.label(guest) for guest in shown]:
            lines += ["", heading, *bullets(labels, _MOST_SHOWN)]
    text = "\n".join(["**Guests**", *lines, "", more_in_help("guests")])
    turn.say(text, _release_menu(waiting, *paging.buttons("guests.list")))


def _staff_text(turn: Turn) -> str:
    chosen = guests.staff_chat()
    where = f"the staff chat on {turn.install.title_of(chosen.chat.channel)}" if chosen else "the owner"
    return f"Those who ask for a person go to {where}."


def _channel(turn: Turn, typed: str) -> str:
    known = [name for name in {**admission.OPEN.get(), **turn.install.channels} if name != Terminal.name]
    name = typed.lower().replace("-", "").rstrip(",.")
    if name not in known:
        raise Refusal(f"“{shorten(typed, 40)}” isn't a channel here. There is: {', '.join(known) or 'none yet'}.")
    return name
