"""/projects."""

import re
from collections.abc import Callable

from bot.chat.capability import Capability, misused
from bot.chat.projects import (
    criteria,
    editing,
    files,
    forms,
    goals,
    managing,
    pointing,
    preparing,
    status,
    transfer,
    work,
)
from bot.chat.turn import Turn, first_word
from core.errors import Refusal
from core.projects import projects
from core.projects.sheet import PARTS
from models.projects import Project

capability = Capability()
# What follows these is which project.
_WHOLE: dict[str, Callable[[Turn, str], None]] = {
    "show|status|open": lambda turn, project: status.show(turn, projects.get(turn.caller, project)),
    "select|use|switch": managing.select,
    "close": managing.close,
    "reopen": managing.reopen,
    "archive": managing.archive,
    "unarchive": managing.unarchive,
    "delete": managing.ask_delete,
    "export": transfer.export,
    "edit": editing.choose,
    "files?|attach": files.add,
    "goals": goals.show_all,
    "sessions|results?": work.show_all,
    "stop": work.stop_on,
}
_VERDICTS = {"waive": criteria.waive, "remove": criteria.remove, "reword": criteria.reword}
_NUMBERED = re.compile(
    r"(?is)(?:criteri(?:on|a) )?#?([0-9]{1,3})\b[\s:.,–—-]*(?:(?:because|with|by|using|to|as|since)\b[\s:]*)?(.*)"
)
_VERBS = "|".join([*_WHOLE, *_VERDICTS, "verify|new|import|deselect|work|archived|tick"])
_USAGE = """\
/projects new Paint the hall; outcome: a white hall; criteria: walls done; ceiling done
/projects 1 (the rest go to the selected project, or put its number first)
/projects focus buy primer (or outcome, next steps, criterion, constraint, note, checklist)
/projects verify 1 invoice.pdf (or an address, or run 3)
/projects waive 2 it is rented (or reword, remove criterion, unverify)
/projects tick 1 (or remove note 1)
/projects file (as a file's caption)
/projects work (or stop, sessions, lead and an agent, parent 1)
/projects close (or select, deselect, reopen, archive, unarchive, delete, export, import)"""


@capability.command(
    "projects",
    "Projects, and their evidence",
    usage=_USAGE,
    addressed=".*",
    bare=rf"#?\d+(?:\s.*)?|(?:{_VERBS})(?:\s.*)?",
)
@capability.command("project", None, like="projects", bare=r"#?\d+")
def command(turn: Turn, rest: str) -> None:
    pointing.privately(turn, lambda turn: _run(turn, rest.strip()))


def _run(turn: Turn, rest: str) -> None:
    verb, text = first_word(rest)
    if verb == "add" and (text.lower().startswith("file") or forms.leading(text, forms.PROJECT)):
        return _run(turn, text)
    match verb:
        case "" if turn.said and turn.said.attachments:
            files.add(turn, pointing.project(turn).id)
        case "" | "list" | "archived":
            status.show_all(turn, archived=verb == "archived")
        case "new" | "create" | "add":
            managing.create_from(turn, text) if text else managing.ask_name(turn)
        case "drafts" | "prepared":
            preparing.command(turn, "")
        case "import":
            transfer.bring_in(turn)
        case "deselect" | "unselect":
            managing.deselect(turn)
        case _ if verb.lstrip("#").isdecimal():
            _on(turn, text or "show", verb)
        case _:
            _on(turn, rest)
    return None


def _on(turn: Turn, rest: str, name: str = "") -> None:
    rest = re.sub(r"(?i)\A(?:add|set)\s+", "", rest)
    verb, text = first_word(rest)
    if verb == "delete" and (text.lower().startswith("file ") or forms.leading(text, forms.PROJECT)):
        verb = "remove"
    if handler := next((one for verbs, one in _WHOLE.items() if re.fullmatch(verbs, verb)), None):
        return handler(turn, pointing.project(turn, name or text).id)
    if verb in _ACTS:
        return _ACTS[verb](turn, pointing.project(turn, name), verb, text)
    if labelled := forms.leading(rest, forms.PROJECT):
        return _part(turn, pointing.project(turn, name), *labelled)
    if not name and projects.named(turn.caller, rest):
        return status.show(turn, pointing.project(turn, rest))
    return misused(turn, "projects")


def _part(turn: Turn, project: Project, part: str, text: str) -> None:
    if part == "criteria" and (not text or text.lstrip("#").isdecimal()):
        criteria.show(turn, project.id, pointing.number(text, "criterion")) if text else criteria.show_all(
            turn, project.id
        )
    elif text:
        editing.put(turn, text, project.id, part)
    else:
        editing.show(turn, project.id, part)


def _criterion(turn: Turn, project: Project, verb: str, text: str) -> None:
    found = _NUMBERED.fullmatch(text)
    if found is None:
        raise Refusal(f"Give the criterion's number, as in /projects {verb} 1.")
    number, words = int(found[1]), found[2].strip()
    if verb == "unverify":
        criteria.take_back(turn, project.id, number)
    elif verb == "verify":
        is_pointing = re.fullmatch(r"(?i)(?:this|that)(?: message| one)?|it", words)
        criteria.verify(turn, "" if is_pointing else words, project.id, number)
    elif words:
        _VERDICTS[verb](turn, words, project.id, number)
    else:
        criteria.ask(turn, project.id, number, verb)


def _remove(turn: Turn, project: Project, verb: str, text: str) -> None:
    part, which = forms.leading(text, forms.PROJECT | {"files": "file"}) or ("", "")
    if part == "criteria":
        _criterion(turn, project, verb, which)
    elif part == "files":
        files.ask_remove_named(turn, project, which)
    elif part and PARTS[part].most:
        editing.drop(turn, project.id, part, editing.entry(project, part, which))
    elif part:
        editing.put(turn, "", project.id, part)
    else:
        raise Refusal("Say what to remove, as in /projects remove note 2. /projects delete removes the whole project.")


def _tick(turn: Turn, project: Project, verb: str, text: str) -> None:
    editing.tick(turn, project.id, editing.entry(project, "checklist", text), done=verb == "tick")


_ACTS: dict[str, Callable[[Turn, Project, str, str], None]] = {
    **dict.fromkeys(("verify", "unverify", "waive", "reword"), _criterion),
    **dict.fromkeys(("tick", "untick"), _tick),
    "remove": _remove,
    "parent": lambda turn, project, _, text: managing.set_parent(turn, project.id, text),
    "lead": lambda turn, project, _, text: managing.set_lead(turn, project.id, text),
    "work": lambda turn, project, _, text: work.start(turn, project.id, task=text),
}
