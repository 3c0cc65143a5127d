"""Criteria and their evidence. What gives a verdict here is reached only by the person's own words, or their tap."""

import re
from collections.abc import Callable
from datetime import datetime

from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred
from bot.chat.paging import Page
from bot.chat.projects import asking, files, pointing, wording
from bot.chat.turn import Turn, quoted
from core.delivery.markdown import escape
from core.errors import Refusal
from core.projects import files as stored
from core.projects import projects, sessions, verdicts
from core.projects.evidence import VERDICTS, Observation, Standing
from core.projects.verdicts import Reference
from core.schedule.timing import moment_text
from core.text import shorten
from models.projects import Project

capability = Capability()
_MOST_FILES = 5  # offered as references
_QUESTIONS = {
    "waive": "Why is it waived?",
    "remove": "Why is it no longer part of the project?",
    "reword": "How should it read? Its evidence so far will be stale.",
}


@capability.action("criteria.list")
def show_all(turn: Turn, project: str, page: int = 1) -> None:
    found = projects.get(turn.caller, project)
    criteria = list(enumerate(projects.sheet_of(found).criteria, start=1))
    paging = Page(len(criteria), page)
    lines = [f"{wording.title(found)}: criteria{paging.label}", *wording.progress_lines(found), ""]
    lines += [wording.criterion_line(*one) for one in criteria[paging.rows]]
    buttons = [
        button(f"Open {number}", "criterion.open", project=project, number=number)
        for number, _ in criteria[paging.rows]
    ]
    buttons += [button("Add", "project.ask", project=project, part="criteria")] * projects.is_live(found)
    wording.menu(turn, found, lines, *buttons, *paging.buttons("criteria.list", project=project), wording.back(found))


@capability.action("criterion.open")
def show(turn: Turn, project: str, number: int) -> None:
    found = projects.get(turn.caller, project)
    criterion = projects.sheet_of(found).criterion(number)
    lines = [wording.title(found), wording.criterion_line(number, criterion, 300), ""]
    lines += [_observed(turn, one, is_stale=one.wording != criterion.text) for one in criterion.evidence]
    verbs = ["reword"] if criterion.standing in VERDICTS else ["verify", "waive", "reword", "remove"]
    buttons = [button(verb.capitalize(), "criterion.ask", project=project, number=number, verb=verb) for verb in verbs]
    if criterion.standing in (*VERDICTS, Standing.STALE):
        buttons.append(button("Take back", "criterion.take_back", project=project, number=number))
    buttons = [*buttons * projects.is_live(found), button("Criteria", "criteria.list", project=project)]
    wording.menu(turn, found, lines, *buttons)


@capability.action("criterion.ask")
def ask(turn: Turn, project: str, number: int, verb: str) -> None:
    found = projects.get(turn.caller, project)
    projects.require_live(found)
    text = projects.sheet_of(found).criterion(number).text
    about = {"project": project, "number": number, "seen": text}
    question, choices = _QUESTIONS.get(verb), {}
    if question is None:
        choices = {one.name: one.name for one in stored.of(found)[-_MOST_FILES:]}
        delivered = [one.number for one in sessions.of(found) if one.state == sessions.State.DELIVERED]
        choices |= {f"Work session {one}": f"work {one}" for one in delivered[:1]}
        question = (
            f"What shows it? {'Pick one below, or send' if choices else 'Send'} a web address, a run such as “run 3”, "
            f"or a file or photo with any caption. You can also reply to a message with “verify criterion {number}”."
        )
    buttons = [button(shorten(label, 40), "criterion.verify", text=one, **about) for label, one in choices.items()]
    heading = f"{wording.title(found)}, criterion {number}: {quoted(text)}"
    asking.ask(
        turn, f"{heading}\n{question}", f"criterion {number}", button("", f"criterion.{verb}", **about), *buttons
    )


def _may_refer(turn: Turn, text: str, project: str, **_: object) -> bool:
    """A mistyped reference is refused and asked for again. Other talk must get past the question."""
    has_file = turn.said and turn.said.attachments
    is_like_one = re.search(r"\w\.\w|://", text) or re.fullmatch(r"(?:\S+ ){0,2}#?\S*\d\.?", text)
    return bool(has_file or is_like_one or stored.named(projects.get(turn.caller, project), text))


@asking.answer(capability, "criterion.verify", _may_refer)
def verify(turn: Turn, text: str, project: str, number: int, seen: str | None = None) -> None:
    found, said = projects.get(turn.caller, project), turn.said
    projects.require_live(found)
    seen = projects.sheet_of(found).criterion(number, seen).text

    def settle(turn: Turn, refer: Callable[[Project], Reference]) -> None:
        def record(turn: Turn) -> None:
            now = projects.get(turn.caller, project)
            verdicts.verify(now, number, seen, refer(now), turn.now)
            _receipt(turn, now, number)

        pointing.privately(turn, record)

    def by_file(turn: Turn, read: list[stored.Read]) -> None:
        settle(turn, lambda now: verdicts.of_file(stored.add_all(now, read, turn.now)[0]))

    if said and said.attachments:
        raise Deferred(lambda: files.read_all(said.attachments), by_file)
    if address := verdicts.address_in(text):
        fetcher = turn.install.fetcher
        raise Deferred(lambda: verdicts.reached(fetcher, address), lambda turn, found: settle(turn, lambda _: found))
    if text:
        return settle(turn, lambda now: verdicts.stored(now, text))
    if said and said.quote and said.quote.text.strip() and turn.replied_to is None:  # a card of Troth's shows nothing
        message = verdicts.of_message(said.quote.text)
        return settle(turn, lambda _: message)
    return ask(turn, project, number, "verify")


@asking.answer(capability, "criterion.waive")
def waive(turn: Turn, text: str, project: str, number: int, seen: str | None = None) -> None:
    verdicts.waive(found := projects.get(turn.caller, project), number, seen, text, turn.now)
    _receipt(turn, found, number)


@asking.answer(capability, "criterion.remove")
def remove(turn: Turn, text: str, project: str, number: int, seen: str | None = None) -> None:
    verdicts.remove(found := projects.get(turn.caller, project), number, seen, text, turn.now)
    _receipt(turn, found, number)


@asking.answer(capability, "criterion.reword")
def reword(turn: Turn, text: str, project: str, number: int, seen: str | None = None) -> None:
    found = projects.get(turn.caller, project)
    with projects.editing(found, turn.now) as sheet:
        before = sheet.criterion(number, seen).text
        sheet.reword(number, text)
        if sheet.criterion(number).text == before:
            raise Refusal("It reads like that already.")
    _receipt(turn, found, number)


def support(turn: Turn, text: str, project: str, number: int, by: str = "you") -> None:
    verdicts.report(found := projects.get(turn.caller, project), number, text, by, turn.now)
    _receipt(turn, found, number)


@capability.action("criterion.take_back")
def take_back(turn: Turn, project: str, number: int) -> None:
    verdicts.take_back(found := projects.get(turn.caller, project), number, turn.now)
    _receipt(turn, found, number)


def _receipt(turn: Turn, project: Project, number: int) -> None:
    sheet = projects.sheet_of(project)
    lines = [wording.title(project), wording.criterion_line(number, sheet.criterion(number), 300), ""]
    label, action = ("Close", "project.close") if sheet.progress.is_complete else ("Criteria", "criteria.list")
    onward = button(label, action, project=project.id).kept()
    wording.receipt(turn, project, lines + wording.progress_lines(project), wording.undo(project), onward)


def _observed(turn: Turn, one: Observation, *, is_stale: bool) -> str:
    what = f"Report by {escape(one.by)}" if one.says == Standing.SUPPORTED else f"{one.says.capitalize()} by you"
    when = moment_text(datetime.fromisoformat(one.at), turn.zone, turn.now)
    return f"- {what}, {when}: {escape(one.note)}" + f" _(stale: it was for {quoted(one.wording, 100)})_" * is_stale
