"""Reviewing imported memory. There is no tool for it, since no model may see what has not been kept."""

import re

from bot.chat.buttons import FINAL, LEAVE, UNDO, within_reach
from bot.chat.capability import Capability, button
from bot.chat.paging import SIZE, Page
from bot.chat.turn import Turn
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.errors import Refusal
from core.importing import staging
from core.memory import rights
from core.text import shorten
from models.importing import Staged

capability = Capability()
WHICH = r"(?i:all|(?:#?\d{1,9}(?: ?[-–] ?#?\d{1,9})?(?:(?:,| and|, and)? |,|$)){1,50})"
_SHOWN = 300
_MATTER = "imported"
_MEMORY = r"(?:my |the )?imported (?:memory|memories|entries)"


def entries(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"


@capability.action("imported.page")
def show(turn: Turn, page: int = 1, news: str = "", undo: Button | None = None) -> None:
    turn.only_looked = not news
    total = staging.count(turn.person)
    view = Page(total, page)
    rows = staging.waiting(turn.caller, SIZE, view.rows.start)
    parts, buttons = ["No imported memory is waiting for review."], []
    if rows:
        parts = [f"**Imported memory, unconfirmed**{view.label}", *(_entry(row, _SHOWN) for row in rows)]
        parts.append(f"What you keep becomes a note. /imported show {rows[0].number} shows one in full.")
        for row in rows:
            buttons += _choices(f"#{row.number}", [row], view.number)
        buttons += _choices("page", rows, view.number) if view.last > 1 else []
        buttons += [button(f"{verb.title()} all", "imported.ask_all", verb=verb) for verb in ("keep", "discard")]
    buttons += [*view.buttons("imported.page"), *filter(None, [undo])]
    turn.say("\n\n".join(filter(None, [news, *parts])), _face(turn, buttons) if buttons else None, about=turn.person)


def show_one(turn: Turn, number: int) -> None:
    turn.only_looked = True
    if not (rows := staging.waiting(turn.caller, 1, first=number, last=number)):
        raise Refusal(f"#{number} is not waiting for review. /imported review shows what is.")
    turn.say(_entry(rows[0]), _face(turn, _choices(f"#{number}", rows, 1)), about=turn.person)


def decide(turn: Turn, verb: str, which: str) -> None:
    if which.lower() == "all":
        _ask_about_all(turn, verb)
        return
    ids: dict[str, None] = {}
    for first, last in re.findall(r"(\d+)(?: ?[-–] ?#?(\d+))?", which):
        low, high = sorted([int(first), int(last or first)])
        ids |= dict.fromkeys(row.id for row in staging.waiting(turn.caller, staging.AT_ONCE + 1, first=low, last=high))
    if len(ids) > staging.AT_ONCE:
        raise Refusal(f"That is more than {staging.AT_ONCE} entries. Name fewer, or use /imported {verb} all.")
    _decide(turn, verb, list(ids), 1)


@capability.phrase(rf"(?:review|show(?: me)?|go through) {_MEMORY}")
def _review_by_words(turn: Turn) -> None:
    show(turn.step_aside())


@capability.phrase(rf"(?P<verb>keep|discard|delete|forget) (?:all )?(?:of )?{_MEMORY}")
def _all_by_words(turn: Turn, verb: str) -> None:
    _ask_about_all(turn.step_aside(), "keep" if verb.lower() == "keep" else "discard")


@capability.phrase(rf"(?P<verb>keep|discard) (?P<which>{WHICH})")
def _some_by_words(turn: Turn, verb: str, which: str) -> bool:
    """These words could be about anything, unless the review is at hand."""
    cards = within_reach(turn)[:1]
    if is_at_hand := any(card.subject == rights.subject(turn.person, _MATTER) for card in cards):
        decide(turn, verb.lower(), which)
    return is_at_hand


@capability.listener
def _hold_replies(turn: Turn, _: str) -> bool:
    """A reply would take the card's words to the model with it."""
    if turn.replied_to is None or turn.replied_to.subject != rights.subject(turn.person, _MATTER):
        return False
    turn.say("I can't discuss those until you keep them. Say, for instance, “keep 1 3” or “discard 2-5”.")
    return True


@capability.action("imported.decide")
def _decide(turn: Turn, verb: str, ids: list[str], page: int) -> None:
    if verb == "keep":
        rows = staging.keep(turn.caller, ids, turn.zone, turn.now)
    else:
        rows = staging.discard(turn.caller, ids, turn.now)
    what = f"#{rows[0].number}" if len(rows) == 1 else entries(len(rows))
    news = f"Kept {what} in /notes." if verb == "keep" else f"Discarded {what}."
    show(turn, page, news, button(UNDO, "imported.undo", ids=[row.id for row in rows], page=page))


@capability.action("imported.undo")
def _undo(turn: Turn, ids: list[str], page: int) -> None:
    show(turn, page, f"{entries(staging.undo(turn.caller, ids, turn.now))} back for review.")


@capability.action("imported.ask_all")
def _ask_about_all(turn: Turn, verb: str) -> None:
    if not (total := staging.count(turn.person)):
        raise Refusal("No imported memory is waiting for review.")
    if verb == "keep":
        question = f"Keep {entries(total)} as your notes? Some may be wrong, or about other people."
    else:
        question = f"Discard {entries(total)}? {FINAL}"
    confirm = button(f"Yes, {verb} all", f"imported.{verb}_all", last=staging.highest(turn.person))
    turn.say(question, Face(verb, [confirm, LEAVE], asks=True))


@capability.action("imported.keep_all")
def _keep_all(turn: Turn, last: int) -> None:
    """Only those that the question counted."""
    rows = staging.waiting(turn.caller, staging.AT_ONCE + 1, last=last)
    ids = [row.id for row in rows[: staging.AT_ONCE]]
    if len(rows) == len(ids):
        _decide(turn, "keep", ids, 1)
        return
    staging.keep(turn.caller, ids, turn.zone, turn.now)
    more = button("Keep more", "imported.keep_all", last=last)
    news = f"Kept {entries(len(ids))} in /notes, which is the most at once. {staging.count(turn.person):,} to go."
    turn.say(news, Face("keep", [more, button(UNDO, "imported.undo", ids=ids, page=1)], asks=True))


@capability.action("imported.discard_all")
def _discard_all(turn: Turn, last: int) -> None:
    turn.say(f"Discarded {entries(staging.discard_all(turn.caller, last, turn.now))}.")


@capability.memory_section
def _section(turn: Turn) -> tuple[str, list[str]]:
    waiting = staging.count(turn.person)
    return "Imported, unconfirmed", [f"{entries(waiting)}, unused until you keep them: /imported review"] * bool(
        waiting
    )


def _entry(row: Staged, longest: int | None = None) -> str:
    content = row.content or {}
    words = shorten(content["text"], longest) if longest else content["text"]
    return f"**#{row.number}** {escape(words)}\n_{escape(content['source'])}_"


def _choices(what: str, rows: list[Staged], page: int) -> list[Button]:
    ids = [row.id for row in rows]
    return [
        button(f"{verb.title()} {what}", "imported.decide", verb=verb, ids=ids, page=page)
        for verb in ("keep", "discard")
    ]


def _face(turn: Turn, buttons: list[Button]) -> Face:
    return Face("imported memory", buttons, rights.subject(turn.person, _MATTER), menu=True)
