"""Which guest a member of staff means. Guests choose their own names, so an id goes first."""

import re
from collections.abc import Iterator

from bot.chat.turn import Turn, name_of
from core.delivery.markdown import escape
from core.errors import Refusal
from core.people import accounts, guests
from core.text import shorten
from models.people import Person

_NUMBER = re.compile(r"\+?\d[\d ().-]{0,24}")


def at_start(turn: Turn, text: str) -> tuple[Person, str]:
    """The guest whose id or name opens `text`, and the rest of it."""
    if found := by_id_at_start(turn, text):
        return found
    known = [(guest, guest.name.split()) for guest in guests.everyone(turn.caller)]
    for words in (None, 1):  # the whole name, then the first
        names = [(guest, re.escape(" ".join(name[:words]))) for guest, name in known]
        hits = [(guest, hit.end()) for guest, name in names if (hit := re.match(rf"(?i)@?{name}(?!\w)", text))]
        if len(hits) > 1:
            raise Refusal(f"That could be {' or '.join(id_of(guest) for guest, _ in hits[:5])}. Use the id.")
        if hits:
            return hits[0][0], text[hits[0][1] :].lstrip(":, ")
    raise Refusal(f"No guest goes by “{shorten(text, 30)}”. They must have written to me first; /guests lists them.")


def by_id_at_start(turn: Turn, text: str) -> tuple[Person, str] | None:
    for id_, end in _ids_at_start(text):
        found = guests.with_id(turn.caller, id_)
        if len(found) == 1:
            return found[0], text[end:].lstrip(":, ")
    return None


def _ids_at_start(text: str) -> Iterator[tuple[str, int]]:
    """A phone number may have spaces or lack its plus, and a time may follow it, so each end of its digits is tried."""
    for word in text.split(maxsplit=1)[:1]:
        yield word.rstrip(":,"), len(word)
    if number := _NUMBER.match(text):
        for digits in re.finditer(r"\d+", number[0]):
            yield "+" + re.sub(r"\D", "", text[: digits.end()]).removeprefix("00"), digits.end()


def id_of(guest: Person) -> str:
    return accounts.of(guest)[0].external_id


def label(guest: Person) -> str:
    return f"{name_of(guest)} ({escape(id_of(guest))})"
