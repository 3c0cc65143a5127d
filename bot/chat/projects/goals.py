"""/goals."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime

from bot.chat.buttons import LEAVE, UNDO, confirm
from bot.chat.capability import Capability, button, misused
from bot.chat.paging import Page
from bot.chat.projects import asking, forms, mail, pointing, wording
from bot.chat.turn import Install, Turn, first_word, quoted
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape
from core.projects import goals, projects
from core.projects.goals import State
from core.projects.times import Timekeeper
from core.schedule.timing import moment_text
from core.text import shorten
from models.projects import Goal, Project


def _timekeeper(install: Install) -> Timekeeper:
    return Timekeeper(install.store, install.clock, install.default_zone)


capability = Capability(workers=[_timekeeper])
_LABELS = {
    "title": "Title",
    "done_when": "Done when",
    "next_step": "Next step",
    "blocker": "Blocker",
    "deadline": "Deadline",
    "check_at": "Next check",
}
_STATES = {"pause": State.PAUSED, "resume": State.ACTIVE, "reopen": State.ACTIVE}
_STATES |= dict.fromkeys(("complete", "finish", "done"), State.COMPLETED)
_VERBS = "|".join([*_STATES, "remove", "delete", "show", "open", "manage"])
_USAGE = """\
/goals add Renew my passport by 1 March
/goals 1
/goals 1 next step: book a photo (or done when, blocker, deadline, next check, project)
/goals complete 1 (or pause, resume, remove)
/goals 1 follow deposit (a mail thread; or unfollow)"""


@capability.command(
    "goals", "Goals, with their next steps and deadlines", usage=_USAGE, bare=rf"#?\d+(?:\s.*)?|(?:add|{_VERBS})\s.*"
)
@capability.command("goal", None, like="goals", bare=r"#?\d+")
def _command(turn: Turn, rest: str) -> None:
    pointing.privately(turn, lambda turn: _run(turn, rest.strip()))


def _run(turn: Turn, rest: str) -> None:
    verb, text = first_word(rest)
    if verb in ("", "list"):
        show_all(turn)
    elif verb in ("add", "new"):
        _create_from(turn, text) if text else _ask_title(turn)
    elif verb.lstrip("#").isdecimal():
        _on(turn, pointing.goal(turn, verb), text)
    elif re.fullmatch(_VERBS, verb):
        _on(turn, pointing.goal(turn, text), verb)
    else:
        misused(turn, "goals")


def _on(turn: Turn, goal: Goal, rest: str) -> None:
    verb, text = first_word(rest)
    if labelled := forms.leading(rest, forms.GOAL):
        _put(turn, labelled[1], goal.id, labelled[0]) if labelled[1] else _ask(turn, goal.id, labelled[0])
    elif verb in _STATES:
        set_state(turn, goal.id, _STATES[verb])
    elif verb in ("remove", "delete"):
        _ask_remove(turn, goal.id)
    elif verb == "follow":
        mail.find(turn, text, goal.id) if text else mail.ask(turn, goal.id)
    elif verb == "unfollow":
        mail.unfollow(turn, goal.id)
    elif verb in ("project", "move") and text:
        _move(turn, goal.id, text.removeprefix("to "))
    elif re.fullmatch(_VERBS, verb or "show"):
        show(turn, goal.id)
    else:
        misused(turn, "goals")


@capability.phrase(
    r"(?:(?:show|list)(?: me)? |what are )?(?:all )?my goals"
    r"|(?:(?:add|set|create|track) (?:a )?(?:new )?|(?:a )?new )goal"
    r"(?P<new>(?: (?:to|in|for) (?:the |my |this )?(?:project ?(?P<after>[^:]*)|(?P<before>[^:]+) project))?"
    r"(?:(?: ?[:,–—-] ?|(?P<to> to ))(?P<rest>.+))?)",
    longest=2_000,
)
def _by_words(turn: Turn, new: str, after: str, before: str, to: str, rest: str) -> bool:
    if not projects.is_member(turn.person) or (to and (forms.is_a_place(rest) or forms.is_wondering(turn))):
        return False
    text, name = forms.as_typed(turn, rest), (after or before).strip()
    if not name:
        _command(turn, f"add {text}" if new or "goals" not in turn.words.lower() else "")
    elif projects.is_for(turn.caller) and projects.named(turn.caller, name):
        project = pointing.project(turn, name).id
        _create_from(turn, text, project) if text else _ask_title(turn, project)
    else:
        return False
    return True


@capability.phrase(
    rf"(?P<verb>{_VERBS})(?: me)? (?:the |my )?(?:goal (?P<after>.+)|(?P<before>.+) goal)"
    r"|(?:mark )?goal (?P<number>#?\d+):? (?:is |as )?(?P<rest>.+)",
    longest=700,
)
def _one_by_words(turn: Turn, verb: str, after: str, before: str, number: str, rest: str) -> bool:
    found = goals.named(turn.caller, after or before or number) if projects.is_for(turn.caller) else []
    said = {"completed": "done", "finished": "done", "paused": "pause", "unblocked": "blocker: none"}
    line = verb or said.get(rest.lower(), rest)
    if not (
        found and (re.fullmatch(_VERBS, line.lower()) or forms.leading(line, forms.GOAL) or line.startswith("follow"))
    ):
        return False
    _on(turn, pointing.goal(turn, after or before or number), line)
    return True


@capability.action("goals.list")
def show_all(turn: Turn, project: str | None = None, page: int = 1) -> None:
    turn.only_looked = True
    within = projects.get(turn.caller, project) if project else None
    found = goals.of(within) if within else [one for one in goals.listed(turn.caller) if not one.project.is_archived]
    paging = Page(len(found), page)
    lines = [f"{f'{wording.title(within)}: goals' if within else '**Your goals**'}{paging.label}"]
    lines += [_line(turn, one) for one in found[paging.rows]]
    if not found:
        whose = f"{wording.title(within)} has" if within else "You have"
        lines = [f"{whose} no goals. Try “new goal: renew my passport by 1 March”."]
    buttons = [button(f"Open #{one.number}", "goal.open", goal=one.id) for one in found[paging.rows]]
    buttons += [*paging.buttons("goals.list", project=project), button("Add goal", "goal.ask_title", project=project)]
    buttons += [wording.back(within)] if within else []
    turn.say("\n".join(lines), Face("goals", buttons, project or "goals", menu=True), about=turn.person)


@capability.action("goal.open")
def show(turn: Turn, goal: str) -> None:
    turn.only_looked = True
    found = goals.get(turn.caller, goal)
    to = {state: {"goal": goal, "state": state} for state in State}
    if found.state == State.ACTIVE:
        buttons = [
            button("Work on it", "work.start", project=found.project_id, goal=goal).kept(),
            button("Draft next steps", "draft.ask", kind="next steps", subject=goal).kept(),
            button("Edit", "goal.edit", goal=goal),
            *mail.buttons(turn, found),
            button("Pause", "goal.state", **to[State.PAUSED]),
            button("Complete", "goal.review", goal=goal),
        ]
    else:
        label = "Resume" if found.state == State.PAUSED else "Reopen"
        buttons = [button(label, "goal.state", **to[State.ACTIVE]), button("Remove", "goal.ask_remove", goal=goal)]
    face = _face(found, *buttons * projects.is_live(found.project), wording.back(found.project), menu=True)
    turn.say("\n".join(_card(turn, found) + mail.lines(turn, found)), face, about=turn.person)


@capability.action("goal.ask_title")
def _ask_title(turn: Turn, project: str | None = None) -> None:
    question = "What is the goal? For example: Renew my passport by 1 March; done when it has arrived"
    asking.ask(turn, question, "a new goal", button("", "goal.new", project=project))


@asking.answer(capability, "goal.new")
def _create_from(turn: Turn, text: str, project: str | None = None) -> None:
    within = projects.get(turn.caller, project) if project else projects.selected(turn.caller)
    create(turn, within, forms.goal(text, turn.asked_at))


def create(turn: Turn, project: Project | None, parts: Mapping[str, str]) -> Goal:
    goal = goals.create(turn.caller, project, parts, turn.asked_at)
    opening, buttons = "Goal added.", [button(UNDO, "goal.remove", goal=goal.id)]
    if unclear := goal.deadline is None and forms.unclear_deadline(goals.aim_of(goal).title, turn.asked_at):
        opening = f"Goal added, with no deadline: I can't tell which day to come {quoted(unclear)} is."
        buttons.append(button("Set deadline", "goal.ask", goal=goal.id, part="deadline").kept())
    receipt(turn, goal, opening, *buttons)
    return goal


@capability.action("goal.edit")
def _choose(turn: Turn, goal: str) -> None:
    turn.only_looked = True
    found = goals.get(turn.caller, goal)
    buttons = [button(label, "goal.ask", goal=goal, part=part) for part, label in _LABELS.items()]
    turn.say("\n".join([*_card(turn, found), "", "Which part?"]), _face(found, *buttons, manage(found), menu=True))


@capability.action("goal.ask")
def _ask(turn: Turn, goal: str, part: str) -> None:
    found = goals.get(turn.caller, goal)
    about = {"goal": goal, "part": part}
    clear = [button("Clear it", "goal.put", text="", **about)] * bool(part != "title" and values(found, [part])[part])
    question = f"{quoted(goals.aim_of(found).title)}\n{_LABELS[part]}?"
    asking.ask(turn, question, f"the goal's {_LABELS[part].lower()}", button("", "goal.put", **about), *clear)


@asking.answer(capability, "goal.put")
def _put(turn: Turn, text: str, goal: str, part: str) -> None:
    put(turn, goals.get(turn.caller, goal), {part: text})


def put(turn: Turn, goal: Goal, parts: Mapping[str, str]) -> None:
    before = values(goal, parts)
    goals.put(goal, {part: "" if forms.is_nothing(text) else text for part, text in parts.items()}, turn.asked_at)
    receipt(turn, goal, "Goal changed.", button(UNDO, "goal.restore", goal=goal.id, parts=before))


@capability.action("goal.restore")
def restore(turn: Turn, goal: str, parts: dict[str, str]) -> None:
    found = goals.get(turn.caller, goal)
    goals.put(found, {part: text for part, text in parts.items() if part not in goals.TIMES}, turn.asked_at)
    for part in parts.keys() & goals.TIMES.keys():  # which may be in the past
        goals.set_time(found, part, datetime.fromisoformat(parts[part]) if parts[part] else None, turn.now)
    receipt(turn, found, "Undone.")


@capability.action("goal.review")
def _review(turn: Turn, goal: str) -> None:
    aim = goals.aim_of(found := goals.get(turn.caller, goal))
    if not aim.done_when:
        return set_state(turn, goal, State.COMPLETED)
    buttons = [button("Complete it", "goal.state", goal=goal, state=State.COMPLETED), LEAVE]
    question = f"{quoted(aim.title)} is done when {quoted(aim.done_when)}. Is that so?"
    return turn.say(question, Face(aim.title, buttons, found.id, asks=True))


@capability.action("goal.state")
def set_state(turn: Turn, goal: str, state: str) -> None:
    found = goals.get(turn.caller, goal)
    undo = button(UNDO, "goal.state", goal=goal, state=found.state)
    goals.set_state(found, State(state), turn.now)
    receipt(turn, found, f"Goal {'active again' if state == State.ACTIVE else state}.", undo)


@capability.action("goal.move")
def _move(turn: Turn, goal: str, name: str) -> None:
    found = goals.get(turn.caller, goal)
    undo = button(UNDO, "goal.move", goal=goal, name=str(found.project.number))
    to = projects.general(turn.caller, turn.now) if forms.is_nothing(name) else pointing.project(turn, name)
    goals.move(found, to, turn.now)
    receipt(turn, found, "Goal moved.", undo)


@capability.action("goal.ask_remove")
def _ask_remove(turn: Turn, goal: str) -> None:
    title = goals.aim_of(goals.get(turn.caller, goal)).title
    question = f"Remove {quoted(title)}, and the drafts that were prepared for it?"
    confirm(turn, question, button("Remove it", "goal.remove", goal=goal), title, goal)


@capability.action("goal.remove")
def _remove(turn: Turn, goal: str) -> None:
    goals.remove(found := goals.get(turn.caller, goal), turn.now)
    turn.say(f"Removed the goal {quoted(goals.aim_of(found).title)}.")


def manage(goal: Goal) -> Button:
    return button("Manage goal", "goal.open", goal=goal.id)


def receipt(turn: Turn, goal: Goal, opening: str, *buttons: Button) -> None:
    turn.say("\n".join([opening, *_card(turn, goal)]), _face(goal, *buttons, manage(goal).kept()))


def _face(goal: Goal, *buttons: Button, menu: bool = False) -> Face:
    return Face(goals.aim_of(goal).title, buttons, goal.id, menu=menu)


def values(goal: Goal, parts: Iterable[str]) -> dict[str, str]:
    """As `restore` takes them."""
    times = {part: at.isoformat() if (at := getattr(goal, part)) else "" for part in goals.TIMES}
    return {part: (goal.aim | times)[part] for part in parts}


def _card(turn: Turn, goal: Goal) -> list[str]:
    times = {part: moment_text(at, turn.zone, turn.now) for part in goals.TIMES if (at := getattr(goal, part))}
    details = [f"{_LABELS[part]}: {escape(one)}" for part, one in (goal.aim | times).items() if one and part != "title"]
    state = f" · {goal.state}" * (goal.state != State.ACTIVE)
    heading = f"🎯 **{escape(goals.aim_of(goal).title)}** (\\#{goal.number}){state}"
    return [heading, f"In {escape(projects.name_of(goal.project))}", *details]


def _line(turn: Turn, goal: Goal) -> str:
    aim, is_active = goals.aim_of(goal), goal.state == State.ACTIVE
    details = [goal.state * (not is_active), "blocked" * bool(aim.blocker and is_active)]
    if goal.deadline and is_active:
        details.append(
            f"{'due' if goal.deadline > turn.now else 'was due'} {moment_text(goal.deadline, turn.zone, turn.now)}"
        )
    return " · ".join(filter(None, [f"**#{goal.number}** {escape(shorten(aim.title, 80))}", *details]))
