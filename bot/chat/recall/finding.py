"""/recall and the agent's `recall` tool: a search, and its results."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from bot.chat.buttons import FINAL, LEAVE
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred
from bot.chat.recall import keeping, noting
from bot.chat.recall.kit import KIT, is_personal
from bot.chat.turn import Turn, quoted
from core.agent import agents
from core.agent.tools import Outside, Result
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.delivery.progress import showing_progress
from core.errors import Refusal
from core.memory import rights
from core.recall import choices, report, searching, words
from core.recall.librarian import Librarian
from core.recall.searching import Found, Hit, Meaning, Request

capability = Capability()
SHOWN = 5
FOR_THE_MODEL = 10
_EXCERPT, _MODEL_EXCERPT = 280, 800  # characters
_STORES = r"(?:history|notes|memory|memories|messages|conversations?|chats?)"
_USAGE = """\
/recall what did I say about the boiler last March
/recall private: the safe (to take in private notes)
/recall keep 90 days (or none)
/recall clear (to delete the history)"""


@capability.command("recall", "Search our conversations and your notes", usage=_USAGE, bare=r".*")
def _command(turn: Turn, rest: str) -> None:
    if not keeping.understood(turn, rest):
        _search(turn, *noting.marked_private(rest))


@capability.phrase(
    rf"(?:search|look (?:in|through)|check) (?:my|our|your) (?P<private>private )?{_STORES} (?:for|about) (?P<text>.+)"
    rf"|(?:find|look up|look for|search for) (?P<first>.+) in (?:my|our|your) {_STORES}",
    longest=searching.LONGEST_QUESTION,
)
def _by_words(turn: Turn, private: str, text: str, first: str) -> None:
    _search(turn, text or first, bool(private))


@capability.phrase(
    r"(?P<text>(?:(?:what|when) did (?:i|you|we) (?:say|tell (?:you|me)|mention|note|write|talk about|discuss)"
    r"|do you (?:remember|recall))\b.*)"
)
def _without_a_model(turn: Turn, text: str) -> bool:
    """A model can answer such a question in words, with the same search as its tool."""
    if turn.install.models.name_for(agents.current(turn.person).model) or turn.caller.in_group:
        return False
    _search(turn, text)
    return True


@capability.action("recall.search")
def _search(turn: Turn, text: str, private: bool = False) -> None:
    request = searching.request(turn.step_aside().caller, text, turn.now, turn.zone, with_private=private)
    librarian, channel, address = turn.install.crew.of(Librarian), turn.channel, turn.place.address

    def progress() -> str:
        share = librarian.embedder and librarian.embedder.fetched
        return "" if share is None else f"Fetching the model for meaning: {share:.0%}"

    async def work() -> Found:
        async with showing_progress(channel, address, f"recall{id(request)}", progress):
            return await librarian.search(request)

    raise Deferred(work, partial(_answer, request))


def _answer(request: Request, turn: Turn, found: Found) -> None:
    turn = turn.step_aside()
    closing, buttons = [report.coverage(found)], []
    if choices.is_news(turn.person):
        closing.append(keeping.notice(turn))
    if found.meaning is Meaning.UNASKED:
        buttons.append(button("Search by meaning", "recall.ask_meaning").kept())
    if not request.with_private and found.has_private:
        buttons.append(button("Include private notes", "recall.search", text=request.text, private=True))
    count = len(searching.leading(found.hits, SHOWN))
    _show(turn, found.hits, count, sorted(found.sought), f"_{prose(' '.join(closing))}_", buttons)


@capability.action("recall.more")
def _more(turn: Turn, hits: list[list[Any]], sought: list[str]) -> None:
    _show(turn, [Hit(*hit) for hit in hits], SHOWN, sought)


def _show(
    turn: Turn, hits: list[Hit], count: int, sought: list[str], closing: str = "", buttons: Sequence[Button] = ()
) -> None:
    turn.only_looked = True
    taken = searching.take(turn.caller, hits[:count], turn.now)
    entries = [
        f"**{number}.** {escape(words.excerpt(item.text, frozenset(sought), _EXCERPT))}\n"
        f"_{escape(report.origin(item, hit.why, turn.zone))}_"
        for number, (hit, item) in enumerate(taken, start=1)
    ]
    own = [button("More", "recall.more", hits=hits[count:], sought=sought).kept()] * bool(hits[count:])
    forgettable = [hit for hit, _ in taken if hit.can_be_forgotten]
    own += [button("Forget one", "recall.choose", hits=forgettable).kept()] * bool(forgettable)
    face = Face("recall", [*own, *buttons], rights.subject(turn.person, "recall"), menu=True)
    text = "\n\n".join(filter(None, [*(entries or [report.NOTHING]), closing]))
    turn.say(text, face if face.buttons else None, about=turn.person)


@capability.action("recall.choose")
def _choose(turn: Turn, hits: list[list[Any]]) -> None:
    left = dict(enumerate(searching.look_up(turn.caller, [Hit(*hit) for hit in hits], turn.now), start=1))
    if not left:
        raise Refusal("Those are gone already.")
    lines = [f"**{number}.** {quoted(item.text, 60)}" for number, (_, item) in left.items()]
    buttons = [button(f"Forget {number}", "recall.forget", hits=[hit]) for number, (hit, _) in left.items()]
    buttons += [button("Forget them all", "recall.forget", hits=hits)] * (len(left) > 1)
    turn.say(
        "\n".join([f"Which shall I forget? A message goes with its reply. {FINAL}", *lines]),
        Face("forgetting", [*buttons, LEAVE], rights.subject(turn.person, "forgetting"), asks=True, guarded=True),
    )


@capability.action("recall.forget")
def _forget(turn: Turn, hits: list[list[Any]]) -> None:
    searching.forget(turn.caller, [Hit(*hit) for hit in hits], turn.now)
    turn.say("Forgotten. Our talk starts afresh too, so that it can't come back.")


@capability.tool(
    "Search the person's past conversations, notes and projects.",
    acts=False,
    kit=KIT,
    applies=is_personal,
    query="A question or a few words. It may name a time, such as “last March”",
)
def recall(turn: Turn, query: str) -> Result:
    """Only the person's own words let private notes in."""
    private = bool(re.search(r"(?i)\bprivate notes?\b", turn.words))
    agent = agents.current(turn.person).id
    request = searching.request(turn.caller, query, turn.now, turn.zone, with_private=private, agent=agent)
    raise Deferred(partial(turn.install.crew.of(Librarian).search, request), _tell_model)


def _tell_model(turn: Turn, found: Found) -> Result:
    lines = [
        f"[{report.origin(item, hit.why, turn.zone, 'the person')}] "
        + words.excerpt(item.text, found.sought, _MODEL_EXCERPT)
        for hit, item in searching.take(turn.caller, found.hits[:FOR_THE_MODEL], turn.now)
    ]
    opening = "From the past, best first. Some may be beside the point, or out of date." if lines else "Nothing found."
    return Result("\n".join([opening, *lines, report.coverage(found)]), outside=Outside.PRIVATE if lines else None)
