"""What erasing takes besides memory, which a person may not think of as memory and must be told of first."""

from typing import Any

from core.text import counted, listed
from models.connections import Connection
from models.people import Person
from models.projects import Goal, Project
from models.recall import Note, Notebook


def warning(person: Person) -> str:
    """A sentence, or nothing if they have none of it."""
    owned: dict[str, Any] = {
        "project": Project.select().where(Project.person == person, ~Project.is_general),
        "goal": Goal.select().where(Goal.person == person),
        "note": Note.select().join(Notebook).where(Notebook.person == person, Note.content.is_null(False)),
        "connection": Connection.select().where(Connection.person == person),
    }
    held = [counted(count, noun) for noun, rows in owned.items() if (count := rows.count())]
    return f"It also deletes your {listed(held)}." if held else ""
