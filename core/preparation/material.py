"""What the model is shown in order to write a draft: only what bears on it, and nothing that looks like a secret."""

from dataclasses import dataclass, field
from datetime import datetime

from core.agent.framing import fenced
from core.calendar import events
from core.preparation import drafts, openings
from core.preparation.openings import Kind
from core.projects import files, following, outline, projects
from core.redaction import without_secrets
from core.schedule import runs, tasks
from core.text import listed, words_in
from models.projects import Draft, Project

MOST_REFERENCES = 6
_LONGEST_PIECE = 4_000  # characters, of a meeting's notes or a run's outcome


@dataclass
class Material:
    pieces: list[tuple[str, str]] = field(default_factory=list)  # each with its name
    remarks: list[str] = field(default_factory=list)  # what was shortened, or couldn't be read

    def text(self) -> str:
        """It may take a moment, so not in a transaction."""
        gaps = [("not shown to you", " ".join(self.remarks))] * bool(self.remarks)
        return "\n\n".join(fenced("data", name, without_secrets(text)) for name, text in self.pieces + gaps)

    def add_at_most(self, name: str, text: str) -> None:
        self.pieces.append((name, text[:_LONGEST_PIECE]))
        self.remarks += [f"I shortened the {name} to {_LONGEST_PIECE:,} characters."] * (len(text) > _LONGEST_PIECE)


def gather(draft: Draft, local: datetime, *, may_use_projects: bool) -> Material:
    material, project = Material(), drafts.project_of(draft)
    if draft.kind == Kind.BRIEF:
        title = _add_meeting(material, draft, local)
        project = _named_in(title, draft) if may_use_projects else None
    elif draft.kind == Kind.RECOVERY:
        _add_failure(material, draft)
    if draft.goal:
        material.pieces.append(("goal", outline.of_goal(draft.goal, local)))
        for one in following.excerpts(draft.goal):
            material.pieces.append((f"excerpt of mail from {'the person' if one.is_own else one.sender}", one.text))
        if (thread := following.of(draft.goal)) and thread.problem:
            material.remarks.append(f"There may be newer mail, which I couldn't read. {thread.problem}")
    if project and not (project.is_general and draft.goal):  # its other goals have nothing to do with this one
        _add_project(material, project, local)
    return material


def _add_meeting(material: Material, draft: Draft, local: datetime) -> str:
    event = events.find(draft.person, draft.subject)
    assert event is not None
    start, end = (f"{at.astimezone(local.tzinfo):%A %Y-%m-%d %H:%M}" for at in (event.starts_at, event.ends_at))
    about = {"Title": event.title, "When": f"{start} to {end}", "Where": event.place, "With": ", ".join(event.people)}
    lines = [f"{name}: {one}" for name, one in (about | {"Notes": event.notes}).items() if one]
    material.add_at_most("meeting's details", "\n".join(lines))
    return event.title


def _add_failure(material: Material, draft: Draft) -> None:
    run = openings.latest_failure(draft.person, draft.subject)
    repeats = tasks.schedule_of(task).describe() if (task := runs.task_of(run)) else ""
    material.pieces.append(
        ("task", f"{run.title}\nRun by {run.runner}{repeats and f', {repeats}'}; tried {run.tries} times")
    )
    material.add_at_most("record of the failed run", run.outcome)


def _add_project(material: Material, project: Project, local: datetime) -> None:
    material.pieces.append(("project", outline.in_full(project, local)))
    if left_out := len(projects.sheet_of(project).notes) - len(outline.latest_notes(project)):
        material.remarks.append(f"I left out the oldest {left_out} of the project's notes.")
    held = files.of(project)
    readable = [one for one in held if one.has_text]
    older, used = readable[:-MOST_REFERENCES], readable[-MOST_REFERENCES:]
    material.pieces += [(one.name, files.text_of(one)) for one in used]
    material.remarks += [files.shortfall(one) for one in held if one.caveat and one not in older]
    if older:
        names = listed(f"“{one.name}”" for one in older)
        material.remarks.append(f"I read the newest {MOST_REFERENCES} files, and left out {names}.")


def _named_in(title: str, draft: Draft) -> Project | None:
    """The one project whose whole name is in a meeting's title."""
    words = _words(title)
    theirs = filter(projects.is_live, Project.select().where(Project.person == draft.person_id, ~Project.is_general))
    found = [one for one in theirs if set() < _words(projects.name_of(one)) <= words]
    return found[0] if len(found) == 1 else None


def _words(text: str) -> set[str]:
    return set(words_in(text)) - {"the", "a", "my", "project"}
