"""Having a goal follow a mail thread."""

from functools import partial
from typing import TYPE_CHECKING

from bot.chat.buttons import LEAVE, UNDO
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred
from bot.chat.projects import asking, bench, pointing
from bot.chat.turn import Install, Turn, quoted
from core import connections
from core.agent.claims import Fact
from core.agent.tools import Result
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.mail import subjects
from core.mailbox import boxes
from core.mailbox.searches import Search
from core.projects import following, goals
from core.text import shorten
from models.projects import Goal

if TYPE_CHECKING:
    from core.mailbox.letters import Letter
    from core.mailbox.threads import News


def _follower(install: Install) -> following.Follower:
    return following.Follower(install.store, install.clock, install.fetcher, install.channels)


capability = Capability(workers=[_follower], sweeps=[following.sweep])
_MOST_CHOICES = 6


def _has_mailbox(turn: Turn) -> bool:
    return connections.Kind.MAILBOX in connections.kinds(turn.caller)


def lines(turn: Turn, goal: Goal) -> list[str]:
    """For its card."""
    row = following.of(goal)
    if row is None:
        return []
    found = [f"Follows {quoted(row.thread['subject'], 80)} in {escape(row.thread['address'])}"]
    found += [f"{escape(one.sender)}: {quoted(one.text, 300)}" for one in following.excerpts(goal)[-1:]]
    problem = "It isn't read while remembering is paused." if turn.person.memory_paused else row.problem
    return found + ([f"⚠️ {prose(problem)}"] if problem else [])


def buttons(turn: Turn, goal: Goal) -> list[Button]:
    if following.of(goal):
        return [button("Stop following", "goal.unfollow", goal=goal.id)]
    return [button("Follow mail", "goal.ask_thread", goal=goal.id)] * _has_mailbox(turn)


@capability.action("goal.ask_thread")
def ask(turn: Turn, goal: str) -> None:
    boxes.of(turn.caller, turn.install.fetcher)
    question = "Which thread? Give a word or two from its subject or its text."
    asking.ask(turn, question, "the thread", button("", "goal.find_thread", goal=goal))


@asking.answer(capability, "goal.find_thread")
def find(turn: Turn, text: str, goal: str) -> None:
    async def search() -> list["Letter"]:
        from core.mailbox import reading

        return [one for box in own for one in (await reading.search(box, Search(text))).newest]

    def offer(found: list["Letter"], turn: Turn) -> None:
        newest = {(one.id[:4], subjects.topic(one.subject).casefold()): one for one in reversed(found)}
        choices = [
            button(shorten(f"{number}. {one.subject} ({one.sender})", 60), "goal.follow", goal=goal, mail=one.id)
            for number, one in enumerate([one for one in found if one in newest.values()][:_MOST_CHOICES], start=1)
        ]
        if not choices:
            raise Refusal("I find no mail with those words.")
        turn.say("Which shall it follow?", Face("the thread", [*choices, LEAVE], goal, asks=True))

    own = boxes.of(turn.caller, turn.install.fetcher)
    raise Deferred(search, lambda turn, found: pointing.privately(turn, partial(offer, found)))


@capability.action("goal.follow")
def _follow(turn: Turn, goal: str, mail: str) -> None:
    raise _following(turn, goals.get(turn.caller, goal), mail)


@capability.tool(
    "Have a goal follow a mail's thread, and tell the person of replies.",
    acts=True,
    kit=bench.KIT,
    guards_itself=True,
    applies=_has_mailbox,
    goal="Its number",
    mail="Its id, from search_mail",
)
def follow_thread(turn: Turn, goal: str, mail: str) -> Result:
    raise _following(turn, pointing.goal(turn, goal), mail)


@capability.action("goal.unfollow")
def unfollow(turn: Turn, goal: str) -> None:
    if not following.unfollow(found := goals.get(turn.caller, goal)):
        raise Refusal("That goal follows no thread.")
    turn.say(f"{quoted(goals.aim_of(found).title)} no longer follows its thread, and the excerpts are deleted.")


def _following(turn: Turn, goal: Goal, mail: str) -> Deferred:
    def keep(turn: Turn, news: "News") -> Result:
        title = goals.aim_of(found := goals.get(turn.caller, goal.id)).title
        following.follow(found, box, mail, news, turn.now)
        turn.say(
            f"{quoted(title)} now follows {quoted(news.subject, 80)} in {escape(box.address)}. I look about every five "
            f"minutes, and keep short excerpts for {following.KEPT.days} days.",
            Face(title, [button(UNDO, "goal.unfollow", goal=goal.id)], goal.id),
        )
        return Result("Set, and the person has been told so.", [Fact(title, None, deed="set")], acted=True)

    box = boxes.holding(turn.caller, turn.install.fetcher, mail)
    return Deferred(partial(following.read, box, mail), keep)
