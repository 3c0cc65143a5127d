"""Whom each request in a message is for. The grammar reads only "remind me", so a name is put back to that."""

import re

from bot import connectors
from bot.chat.guests import naming
from bot.chat.turn import Turn
from core.errors import Refusal
from core.people import admission, guests, reach
from core.schedule import grammar, holds
from core.text import shorten
from models.people import Person

ONE_AT_A_TIME = "I can't tell which of those is for whom, so nothing was set. Send a message for each person."
WHOLE_CHAT = re.compile(
    r"(?i)\bremind +(?:(?:this|the|our)(?: whole)? (?:channel|group(?: chat)?|chat|team|room|family)"
    r"|every(?:one|body)(?: here| in (?:this|the) (?:group|channel|chat))?"
    r"|us (?:all|both)|(?:all|both) of us|@(?:channel|here))\b"
)
_SEVERAL = (
    r"(?i)(?:every(?:one|body)(?: here| in (?:this|the) \w+)?|@(?:channel|here|everyone|all)"
    r"|(?:us|them|you) (?:all|both)|(?:all|both) of us"
    r"|(?:all (?:of )?)?(?:(?:this|the|our|my) )?(?:whole |entire )?"
    r"(?:channel|group(?: chat)?|chat|team|room|family|household|kids|children|staff|colleagues|members|others|class)"
    r"|all)"
)
_REMIND = re.compile(r"(?i)\bremind +@?")
_KEEP_REMINDING = re.compile(r"(?i)(?:\w+ ){0,3}keep (?:reminding|nagging|pinging) ")
_CHANNEL = rf"(?P<channel>{'|'.join(connectors.NAMES).replace('email', 'e-?mail')})"
_BEFORE_SUBJECT = r"(?:(?!to |about |that |of )\S+ ){0,8}?"
_BY_CHANNEL = re.compile(
    rf"(?i)(?:\A|(?:\bremind|\A) ?me (?:{_BEFORE_SUBJECT}(?=\S+ \S+ (?:to|about|that) ))??)"
    rf"(?P<how>(?:by|via|on|over|in) {_CHANNEL},? )"
)
_CHANNEL_AS_VERB = re.compile(rf"(?i)\A{_CHANNEL} me (?=(?:in|at|on|tomorrow|tonight|every|next) {_BEFORE_SUBJECT}to )")
_ONESELF = re.compile(r"(?i)(?:me|us(?! (?:all|both)\b)|myself)\b")
_GOES_ON = r"(?=,? +(?:to|at|on|in|about|that|of|every|each|tomorrow|today|tonight|this|next|daily|\w+day)\b)"
_NEXT_REQUEST = re.compile(r"(?i)(?:[.;,] *|(?<! ) +(?=and |then |also ))(?:(?:and|then|also|please),? +)*(?=remind )")
_THEIR_INSISTENCE = (
    (
        re.compile(
            r"(?i)\b(keep (?:reminding|nagging|bugging))(?: (?!every|until|up)\w+)?(?= every| until| up|,|\W*$)"
        ),
        r"\1 me",
    ),
    (re.compile(r"(?i)\buntil \w+ (tap|press|hit|click|say|mark|confirm)(?:e?s)?\b"), r"until I \1"),
)
_MOST_REQUESTS = 10


def split(turn: Turn, text: str) -> list[tuple[str, Person | None]]:
    """Each request as if it were for oneself, and the other member that it is for, if any."""
    nagged = _KEEP_REMINDING.match(text)
    if nagged and names_several(text[nagged.end() :]) and not turn.caller.in_group:
        raise _not_several(turn)
    if all(_ONESELF.match(text, found.end()) for found in _REMIND.finditer(text)):
        return [(text, None)]
    pieces = [_address(turn, piece) for piece in _NEXT_REQUEST.split(text, maxsplit=_MOST_REQUESTS)]
    if len(pieces) > 1 and not any(person for _, person in pieces):
        return [(text, None)]
    return pieces


def split_channel(turn: Turn, text: str) -> tuple[str, str | None]:
    """ "Remind me by email …" names a channel. Once the subject has begun, such words are the reminder's own."""
    text = _CHANNEL_AS_VERB.sub(r"remind me by \g<channel> ", text)
    asked = _BY_CHANNEL.search(text)
    channel = asked and asked["channel"].lower().replace("-", "")
    if asked is None or channel is None or turn.caller.in_group:
        return text, None
    if channel not in reach.linked_channels(turn.person):
        raise Refusal(f"You have no account on {turn.install.title_of(channel)}, so nothing was set. /link adds one.")
    return text[: asked.start("how")] + text[asked.end() :], channel


def names_member(turn: Turn, text: str) -> bool:
    return _member_at(turn, text) is not None


def names_several(text: str) -> bool:
    return bool(re.match(_SEVERAL + _GOES_ON, text) or WHOLE_CHAT.match(f"remind {text}"))


def recipient_called(turn: Turn, name: str) -> Person | None:
    """Whom a model means. None is the asker, or the group that they asked in."""
    if turn.caller.in_group and WHOLE_CHAT.fullmatch(f"remind {name}"):
        return None
    if name.lower() not in ("", "me", "us", "user"):
        return _member_called(turn, name)
    asked = _REMIND.search(turn.words)
    if asked and not turn.caller.in_group and names_several(turn.words[asked.end() :]):
        raise _not_several(turn)  # the model has left out whom it is for
    return None


def _member_called(turn: Turn, name: str) -> Person:
    found = _member_at(turn, f"{name} to")
    if found is None:
        raise _not_several(turn) if names_several(f"{name} to") else _unknown(name)
    _check_access(turn, found[0])
    return found[0]


def _check_access(turn: Turn, person: Person) -> None:
    if not admission.has_access(person, turn.install.channels):
        raise _unknown(person.name)


def _address(turn: Turn, request: str) -> tuple[str, Person | None]:
    """Only the first "remind" counts: in "remind me to remind Sam", the second is what to remind of."""
    asked = _REMIND.search(request)
    if asked is None or _ONESELF.match(request, asked.end()):
        return request, None
    opening, rest = request[: asked.start()], request[asked.end() :]
    if found := _guest_at(turn, rest) or _member_at(turn, rest):
        person, end = found
        _check_access(turn, person)
        rest = rest[end:]
        if _REMIND.search(rest):
            raise Refusal(ONE_AT_A_TIME)
        for theirs, mine in _THEIR_INSISTENCE:
            rest = theirs.sub(mine, rest)
        return f"{opening}remind me{rest}", None if person.id == turn.person.id else person
    several = re.match(_SEVERAL, rest) if names_several(rest) else None
    if several and grammar.read(f"{opening}remind me{rest[several.end() :]}", turn.asked_at):
        raise _not_several(turn)
    stranger = re.match(r"((?:my |the )?[^\W\d]\w*(?: [A-Z]\w+)?)" + _GOES_ON, rest)
    if stranger and not grammar.read(request, turn.asked_at):
        as_own = grammar.read(f"{opening}remind me{rest[stranger.end() :]}", turn.asked_at)
        if as_own:
            raise _unknown(stranger[1])
    return request, None


def _guest_at(turn: Turn, text: str) -> tuple[Person, int] | None:
    """Never by a name alone, or a guest who called themselves "Mum" would get the reminders meant for her."""
    if not guests.is_staff(turn.caller):
        return None
    named = re.match(r"(?i)(?:the )?(?:guest|customer|patient|client) +(?=\S)", text)
    found = naming.at_start(turn, text[named.end() :]) if named else naming.by_id_at_start(turn, text)
    return found and (found[0], len(text[: len(text) - len(found[1])].rstrip()))


def _member_at(turn: Turn, text: str) -> tuple[Person, int] | None:
    people = holds.may_remind(turn.person, text)
    for words in (None, 1):  # the whole name, then the first
        names = [(one, " ".join(one.name.split()[:words])) for one in people]
        opening = [(one, len(name)) for one, name in names if text[: len(name)].casefold() == name.casefold()]
        found = [(one, end) for one, end in opening if re.match(_GOES_ON, text[end:], re.IGNORECASE)]
        if len(found) > 1:
            choices = " or ".join(sorted(one.name for one, _ in found))
            raise Refusal(f"That could be {choices}, so nothing was set. Use the whole name.")
        if found:
            return found[0]
    return None


def _not_several(turn: Turn) -> Refusal:
    if turn.caller.in_group:
        return Refusal("I can remind one member by name, or “everyone” in this group, so nothing was set.")
    return Refusal(
        "From here I can remind only you, or one member by name, so nothing was set. "
        "Say “remind everyone …” in a group that I'm in, and I'll remind everyone there."
    )


def _unknown(name: str) -> Refusal:
    return Refusal(
        f"I don't know anyone here called “{shorten(name, 40)}”, so nothing was set. "
        "I remind only members who have written to me."
    )
