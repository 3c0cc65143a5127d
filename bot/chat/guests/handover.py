""" "Talk to a person": the agent falls silent, and messages pass between the guest and staff until they release it."""

import re
from collections.abc import Sequence

from bot.chat import attachments
from bot.chat.capability import Capability, button
from bot.chat.guests import naming
from bot.chat.handoff import Deferred
from bot.chat.tasks import drafting, setting
from bot.chat.turn import Turn, name_of, quoted
from channels.markup import render
from core.agent import agents, history
from core.agent.claims import Fact
from core.agent.framing import without_heading
from core.agent.tools import Result
from core.delivery import cards, outbox
from core.delivery.cards import Face
from core.delivery.chats import Place
from core.delivery.markdown import escape
from core.delivery.messages import File, Said
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, guests, reach
from core.people.roles import Role
from models.people import Person

capability = Capability()
_SUBJECT = "guest:"
_RECENT = 6  # messages that staff are shown
_A_PERSON = (
    r"(?:(?:an? |the |your )?(?:real |live |actual )?(?:person|human(?: being)?|representative|operator|receptionist"
    r"|reception|staff(?: member)?|member of staff|manager|customer (?:service|support))"
    r"|(?:a )?(?:real|live|human) agent|some(?:one|body)(?: real)?)"
)
_TALK_TO = r"(?:(?:talk|speak|chat) (?:to|with)|(?:get|give) me|(?:put me through|connect me|transfer me) (?:to|with))"
_MAY_I = r"(?:(?:can|could|may) i|i(?: want| need|'d like| would like) to|i wanna|let me)(?: just| please)?"
_A_HUMAN = r"(?:an? )?(?:(?:real |live |actual )?human(?: being)?|(?:real|live|actual) person|representative|operator)"
_BACK = re.compile(r"(?i)\W*(?:(?:go |switch )?back to|talk to) the (?:assistant|bot)\W*")
_REMIND_THEM = re.compile(r"(?is)remind (?:them|him|her|the guest) (.+)")


def _is_guest(turn: Turn) -> bool:
    return turn.person.role == Role.GUEST


@capability.command("staff", None, like="help", role=Role.GUEST)
def _command(turn: Turn, _: str) -> None:
    if not _is_guest(turn):
        raise Refusal("That is how a guest asks for a person. /guests is the staff's side of it.")
    if guests.handover_of(turn.person) is None:
        guests.hand_over(turn.caller, turn.now)
        past = history.recall(turn.caller, agents.current(turn.person).id, turn.now)
        said = [(one["role"], one["content"]) for one in past if one["role"] != "tool" and one["content"]][-_RECENT:]
        said += [("user", turn.said.text)] if turn.said else []
        lines = [
            f"- Guest: {quoted(without_heading(text), 300)}"
            if who == "user"
            else f"- Agent: {quoted(render(text).text, 300)}"
            for who, text in said
        ]
        reply = f"/guests reply {escape(naming.id_of(turn.person))} TEXT"
        _to_staff(turn, "\n".join(["asks for a person.", *lines, "", f"Replies to this go to them, as does {reply}"]))
    turn.say(
        "I've asked a person to take over, and shown them our last few messages. What you write now goes to them, "
        "and they may take a while. To talk to me instead, say “back to the assistant”."
    )


@capability.phrase(
    rf"(?:(?:(?:.+[.!?] )?{_MAY_I} )?(?:please )?{_TALK_TO} {_A_PERSON}|(?:.+[.!?] )?i (?:want|need) {_A_HUMAN}"
    rf"|is there (?:{_A_PERSON}|any(?:one|body)) (?:that )?i can (?:talk|speak) (?:to|with))"
    r"(?: now)?(?:,? please)?(?: (?:about|regarding) .+|[.!?]+ .+)?"
    rf"|{_A_HUMAN}|customer (?:service|support)",
    longest=500,
)
def _by_words(turn: Turn) -> bool:
    """This needs no model, as it is when the model is down or capped that a guest most needs a person."""
    if _is_guest(turn):
        _command(turn, "")
    return _is_guest(turn)


@capability.tool(
    "Hand this conversation to staff, when they ask for a person.", acts=True, applies=_is_guest, for_guests=True
)
def hand_over(turn: Turn) -> Result:
    _command(turn, "")
    return Result("Handed over.", [Fact("staff", None, deed="sent")], acted=True, ends=True)


def relay(turn: Turn, said: Said) -> None:
    """For a guest who is with staff."""
    cards.move_on(turn.place, turn.person)
    if _BACK.fullmatch(said.text):
        _to_staff(turn, "has gone back to the assistant.", is_open=False)
        guests.release(turn.person)
        turn.say("You're talking to the assistant again.")
    elif said.attachments:
        raise Deferred(lambda: attachments.fetch(said.attachments), lambda turn, found: _pass_on(turn, said, *found))
    else:
        _pass_on(turn, said, [], [])


def _pass_on(turn: Turn, said: Said, files: Sequence[File], problems: Sequence[str]) -> None:
    forwarded = said.quote.text if said.quote and said.quote.forwarded else ""
    words = "\n".join(filter(None, [said.subject, said.text, forwarded]))
    _to_staff(turn, f"writes: {quoted(words)}" if words else "has sent something.", files)
    if problems:
        turn.say("\n".join(problems))


def _to_staff(turn: Turn, news: str, files: Sequence[File] = (), *, is_open: bool = True) -> None:
    guest, place = turn.person, guests.staff_place(turn.install.channels, turn.now)
    reader = None if place.chat.is_group else accounts.person_in(place.chat)
    messages = [Message(f"🙋 {naming.label(guest)} {news}", _face(guest) if is_open else None)]
    for message in [*messages, *(Message(f"From {naming.label(guest)}", file=file) for file in files)]:
        reach.post_for(guest, place, message, turn.now, reader)


def _face(guest: Person) -> Face:
    release = button("Release", "guests.release", guest=guest.id).kept()
    return Face(naming.id_of(guest), [release], _SUBJECT + guest.id, prose=True, guarded=True)


@capability.listener
def _answer_by_reply(turn: Turn, text: str) -> bool:
    """A reply to a guest's message, or anything in the thread under it."""
    card = turn.replied_to or (cards.shown_as(turn.place, turn.place.thread) if turn.place.thread else None)
    if card is None or not (card.subject or "").startswith(_SUBJECT):
        return False
    guest = guests.get(turn.caller, (card.subject or "").removeprefix(_SUBJECT))
    if asked := _REMIND_THEM.fullmatch(text):
        remind(turn, f"{naming.id_of(guest)} {asked[1]}")
    else:
        answer(turn, guest, text)
    return True


def answer(turn: Turn, guest: Person, text: str) -> None:
    handover, files = guests.handover_of(guest), turn.said.attachments if turn.said else ()
    if handover is None:
        raise Refusal("That guest is back with the assistant, so nothing was sent.")
    if not (text or files):
        raise Refusal("Say what to send, such as /guests reply NAME: we open at nine.")
    place = Place(handover.chat, handover.thread)
    if files:
        raise Deferred(lambda: attachments.fetch(files), lambda turn, found: _send(turn, guest, place, text, *found))
    _send(turn, guest, place, text, [], [])


def _send(turn: Turn, guest: Person, place: Place, text: str, files: Sequence[File], problems: Sequence[str]) -> None:
    messages = [Message(f"**Staff:** {escape(text)}")] if text else []
    for message in [*messages, *(Message("From staff", file=file) for file in files)]:
        reach.post_for(turn.person, place, message, turn.now)
    cards.move_on(place, guest)
    is_open = reach.works(place.chat, turn.install.channels, turn.now)
    news = f"On its way to {name_of(guest)}." if is_open else f"It waits until {name_of(guest)} next writes."
    turn.say("\n".join([*([news] if messages or files else []), *problems]), _face(guest))


def remind(turn: Turn, request: str) -> None:
    if not setting.take(turn, drafting.read(turn, f"remind guest {request}", command=True)):
        raise Refusal("Say whom, when and what, such as /guests remind NAME Monday 9am your appointment is at 11.")


@capability.action("guests.release")
def release(turn: Turn, guest: str) -> None:
    found = guests.get(turn.caller, guest)
    handover = guests.handover_of(found)
    if handover is None:
        raise Refusal("That guest is back with the assistant already.")
    guests.release(found)
    if reach.is_in_window(handover.chat, turn.install.channels, turn.now):  # it is not worth a paid template
        outbox.post(Place(handover.chat, handover.thread), Message("You're talking to the assistant again."), turn.now)
    turn.say(f"{name_of(found)} is back with the assistant.")
