"""/forget, for words that name nothing remembered: they may still be in a note, or in history."""

from functools import partial
from typing import NoReturn

from bot.chat.buttons import FINAL, LEAVE
from bot.chat.capability import button
from bot.chat.handoff import Deferred
from bot.chat.memory.wording import day
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Face
from core.delivery.markdown import escape
from core.memory import rights, values
from core.people.roles import Role
from core.recall import sources, tracing, words
from core.recall.searching import Hit
from core.recall.sources import Item
from core.schedule import search

_SHOWN = 5
_EXCERPT = 80  # characters


def look_for(turn: Turn, text: str) -> NoReturn:
    raise Deferred(partial(tracing.trace, turn.install.store, turn.person, text, turn.now), partial(_report, text))


def _report(text: str, turn: Turn, hits: list[Hit]) -> None:
    turn = turn.step_aside()
    turn.only_looked = True
    own = [hit for hit in hits if hit.can_be_forgotten and turn.person.role != Role.GUEST]
    elsewhere = sorted({hit.source for hit in set(hits) - set(own)})
    notes = [f"It is in your {name}, where it has to be removed. /erase clears those too." for name in elsewhere]
    notes += ["It is in a reminder or task: see /tasks."] * bool(search.by_name(turn.caller, text, turn.now))
    shown = [
        (hit, item) for hit in own[:_SHOWN] for item in sources.ALL[hit.source].some(turn.person, {hit.id}, turn.now)
    ]
    if shown:
        _offer(turn, text, shown, own, notes)
        return
    buttons = [button("Clear conversation", "memory.clear")]
    if tracing.is_in_conversation(turn.person, text):
        notes.insert(0, f"{quoted(text, 60)} is in our recent conversation.")
    else:
        where = "what I remember" if turn.person.role == Role.GUEST else "what I remember, your notes"
        notes.insert(0, f"I didn't find {quoted(text, 60)} in {where} or our conversations, in those words.")
    buttons += [button("Forget something else", "memory.choose")] * bool(values.of(turn.caller, turn.now))
    turn.say(" ".join(notes), Face("memory", buttons, rights.subject(turn.person)))


def _offer(turn: Turn, text: str, shown: list[tuple[Hit, Item]], hits: list[Hit], notes: list[str]) -> None:
    """One tap deletes no more than a page, as others wait meanwhile."""
    sought, at_once = frozenset(words.split(text)), hits[: sources.PAGE]
    lines = [f"I found {quoted(text, 60)} here. Shall I forget it? A message goes with its reply. {FINAL}"]
    for number, (_, item) in enumerate(shown, start=1):
        said = "_Private_" if item.private else quoted(words.excerpt(item.text, sought, _EXCERPT))
        lines.append(f"**{number}.** {said} ({escape(item.label)}, {day(turn, item.at)})")
    lines += [f"And {len(hits) - len(shown):,} more."] * (len(hits) > len(shown))
    lines += ["Ask again for those that are left."] * (len(hits) > len(at_once))
    each = [button(f"Forget {n}", "recall.forget", hits=[hit]) for n, (hit, _) in enumerate(shown, start=1)]
    label = (
        "Delete it" if len(hits) == 1 else "Forget them all" if hits == at_once else f"Forget the last {len(at_once)}"
    )
    buttons = [*each * (len(hits) > 1), button(label, "recall.forget", hits=at_once), LEAVE]
    face = Face("forgetting", buttons, rights.subject(turn.person, "forgetting"), asks=True, guarded=True)
    turn.say("\n".join([*lines, *notes]), face, about=turn.person)
