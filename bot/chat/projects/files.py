"""A project's reference files."""

import mimetypes
from collections.abc import Sequence

from bot.chat import attachments
from bot.chat.buttons import UNDO, confirm
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred
from bot.chat.paging import Page
from bot.chat.projects import pointing, wording
from bot.chat.turn import Turn, quoted
from core.delivery.markdown import escape
from core.delivery.messages import Attachment, File
from core.errors import Refusal
from core.projects import files, projects
from core.text import listed
from models.projects import Project, ProjectFile

capability = Capability()


async def fetch(one: Attachment, most: int) -> File:
    name = one.name or one.kind + (mimetypes.guess_extension(one.media_type) or "")
    try:
        return File(name, one.media_type, await attachments.load(one, most))
    except Refusal as why:
        raise Refusal(f"I can't take “{files.safe_name(name)}”: {why}.") from None


async def read_all(sent: Sequence[Attachment]) -> list[files.Read]:
    if len(sent) > files.MOST:
        raise Refusal(f"A project holds {files.MOST} files at most.")
    return [await files.read(await fetch(one, files.LARGEST)) for one in sent]


def add(turn: Turn, project: str) -> None:
    """Those that came with the message. With none, it shows those that are there."""
    said = turn.said
    if not (said and said.attachments):
        return show_all(turn, project)
    projects.require_live(projects.get(turn.caller, project))
    raise Deferred(
        lambda: read_all(said.attachments),
        lambda turn, read: pointing.privately(turn, lambda turn: _keep(turn, project, read)),
    )


def _keep(turn: Turn, project: str, read: list[files.Read]) -> None:
    found = projects.get(turn.caller, project)
    before = files.of(found)
    added = [one for one in files.add_all(found, read, turn.now) if one not in before]
    if not added:
        raise Refusal("The project has that file already.")
    lines = [f"Added {listed(quoted(one.name) for one in added)} to {wording.title(found)}."]
    lines += [escape(files.shortfall(one)) for one in added if one.caveat]
    if turn.said and turn.said.album:
        lines.append(
            "Files that were sent together come to me one by one. Reply to each other one with the same words."
        )
    wording.receipt(turn, found, lines, button(UNDO, "files.remove", project=project, ids=[one.id for one in added]))


@capability.action("files.list")
def show_all(turn: Turn, project: str, page: int = 1) -> None:
    found = projects.get(turn.caller, project)
    rows = list(enumerate(files.of(found), start=1))
    paging = Page(len(rows), page)
    lines = [f"{wording.title(found)}: files{paging.label}"]
    lines += [f"{number}\\. {_line(one)}" for number, one in rows[paging.rows]] or ["None yet."]
    lines += ["", f"To add one, send it with the caption “add to project {found.number}”."] * projects.is_live(found)
    buttons = [button(f"Open {number}", "file.open", project=project, file=one.id) for number, one in rows[paging.rows]]
    wording.menu(turn, found, lines, *buttons, *paging.buttons("files.list", project=project), wording.back(found))


@capability.action("file.open")
def _open(turn: Turn, project: str, file: str) -> None:
    found = projects.get(turn.caller, project)
    row = files.get(found, file)
    buttons = [button("Download", "file.download", project=project, file=file).kept()]
    buttons += [button("Remove", "file.ask_remove", project=project, file=file)] * projects.is_live(found)
    lines = [_line(row), escape(files.shortfall(row))]
    wording.menu(turn, found, lines, *buttons, button("Files", "files.list", project=project))


@capability.action("file.download")
def _download(turn: Turn, project: str, file: str) -> None:
    turn.only_looked = True
    row = files.get(found := projects.get(turn.caller, project), file)
    turn.say(f"From {wording.title(found)}.", file=files.whole(row), about=turn.person)


def ask_remove_named(turn: Turn, project: Project, name: str) -> None:
    row = files.named(project, name)
    if row is None:
        raise Refusal(f"Give the file's name or number. /projects {project.number} files lists them.")
    _ask_remove(turn, project.id, row.id)


@capability.action("file.ask_remove")
def _ask_remove(turn: Turn, project: str, file: str) -> None:
    row = files.get(projects.get(turn.caller, project), file)
    question = f"Remove {quoted(row.name)}? What was verified by it will no longer be."
    confirm(turn, question, button("Remove it", "files.remove", project=project, ids=[file]), row.name, project)


@capability.action("files.remove")
def _remove(turn: Turn, project: str, ids: list[str]) -> None:
    found = projects.get(turn.caller, project)
    rows = [files.get(found, one) for one in ids]
    lost = [number for row in rows for number in files.remove(found, row, turn.now)]
    lines = [f"Removed {listed(quoted(row.name) for row in rows)} from {wording.title(found)}."]
    wording.receipt(turn, found, lines + wording.progress_lines(found) * bool(lost))


def _line(row: ProjectFile) -> str:
    reading = "" if not row.caveat else ", read in part" if row.has_text else ", not readable"
    return f"{escape(row.name)} _({-(-row.size // 1024):,} KB{reading})_"
