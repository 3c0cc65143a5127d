"""The tables of recall and notes."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from core.memory.layers.layer import Layer, delete, rows
from core.notes import notes
from core.people.roles import Caller
from core.recall import history
from core.recall.cache import cache
from models.base import Row
from models.people import Person
from models.recall import Note, Notebook, Passage, RecallChoice, Recollection, Scrub, Vector


def _history(caller: Caller, now: datetime) -> Iterable[dict[str, Any]]:
    for item in history.SOURCE.items(caller.person, now):
        yield {"id": item.origin or item.id, "at": item.at, "speaker": item.speaker, "text": item.text}


def _vectors(caller: Caller, _: datetime) -> Iterable[dict[str, Any]]:
    """They are made from the rest of the export, and mean nothing without their model."""
    count = Vector.select().where(Vector.person == caller.person).count()
    return [{"count": count}] if count else []


def _erase_vectors(person: Person, now: datetime) -> None:
    delete(Vector.person)(person, now)
    cache.drop(person.id)


LAYERS: dict[type[Row], Layer] = {
    Passage: Layer("history", _history, delete(Passage.person), is_long=True),
    Scrub: Layer("being_forgotten", rows(Scrub.person, "before"), delete(Scrub.person)),
    Note: Layer("notes", notes.export, "they go with their record"),
    Notebook: Layer("record_of_notes", rows(Notebook.person, "count", "link"), delete(Notebook.person)),
    Vector: Layer("vectors_for_recall", _vectors, _erase_vectors),
    Recollection: Layer("recalled_lately", rows(Recollection.person, "strengths"), delete(Recollection.person)),
    RecallChoice: Layer(
        "recall_settings", rows(RecallChoice.person, "kept_for", "provider"), "a choice to keep less must stand"
    ),
}
