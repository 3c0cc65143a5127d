"""A record to which entries are only added, and in which any change but a deletion by Troth itself shows.

An entry's link commits to its content and to the link before it. The content holds a random salt, so once it is deleted
the link says nothing of it. A gap keeps the links on both its sides, and is signed as a gap. Signatures are HMACs under
the master key.
"""

import json
import secrets
from dataclasses import dataclass
from typing import Any

from cryptography.exceptions import InvalidTag

from models.keys import keyring
from models.master_key import MasterKey
from models.people import Person
from models.recall import Note, Notebook

_START = ""
_BROKEN = "broken"  # never a link, so what follows it never verifies


@dataclass(frozen=True)
class Verdict:
    kept: int
    deleted: int
    head: str  # the latest link, which commits to all before it
    broken_at: int | None = None  # the number of the first entry that is not as it was signed

    @property
    def in_words(self) -> str:
        if self.broken_at:
            return f"The record does not verify: from note {self.broken_at} on, it is not as Troth signed it."
        if not self.head:
            return "You have no notes, so there is nothing to verify."
        return (
            f"The record verifies: {self.kept:,} kept, {self.deleted:,} deleted. Its latest link is {self.head[:16]}."
        )


def begin(person: Person) -> Notebook:
    book = Notebook(person=person, count=0, link=_START)
    book.signature = _of_head(book)
    book.save(force_insert=True)
    return book


def append(book: Notebook, key: str, content: dict[str, Any]) -> Note:
    """A head that was tampered with is not signed afresh as if it were sound."""
    previous = book.link if book.signature == _of_head(book) else _BROKEN
    last = Note.select(Note.number).where(Note.notebook == book).order_by(Note.number.desc()).scalar()
    content = content | {"salt": secrets.token_hex(16)}
    row = Note(key=key, notebook=book, number=max(book.count, last or 0) + 1, previous=previous, content=content)
    row.link = _link(row)
    row.signature = _of_entry(row)
    row.save(force_insert=True)
    book.count, book.link = row.number, row.link
    book.change(signature=_of_head(book))
    return row


def strike(row: Note) -> None:
    """Gaps that touch become one, so there are never many more gaps than entries."""
    was_sound = _is_sound(row)
    row.content = None
    row.change(signature=_of_entry(row) if was_sound else _BROKEN)
    others = Note.select().where(Note.notebook == row.notebook_id)
    before = others.where(Note.number < row.number).order_by(Note.number.desc()).first()
    after = others.where(Note.number > row.number).order_by(Note.number).first()
    for first, second in ((before, row), (row, after)):
        are_gaps = all(one and _is_sound(one) and one.content is None for one in (first, second))
        if are_gaps and first.link == second.previous:
            first.delete_instance()
            second.previous = first.previous
            second.change(signature=_of_entry(second))


def mark_broken(book: Notebook) -> None:
    book.change(signature=_BROKEN)


def sign_afresh(old: MasterKey) -> None:
    """After a change of master key. What the old one had not signed stays unsigned."""
    for book in Notebook.select().iterator():
        for row in list(Note.select().where(Note.notebook == book)):
            if row.signature == _of_entry(row, old):
                row.change(signature=_of_entry(row))
        if book.signature == _of_head(book, old):
            book.change(signature=_of_head(book))


def verify(book: Notebook) -> Verdict:
    link, number, kept = _START, 0, 0
    for row in Note.select().where(Note.notebook == book).order_by(Note.number):
        if row.previous != link or not _is_sound(row):
            return Verdict(kept, number - kept, link, broken_at=number + 1)
        link, number, kept = row.link, row.number, kept + (row.content is not None)
    is_whole = book.signature == _of_head(book) and (book.count, book.link) == (number, link)
    return Verdict(kept, number - kept, link, broken_at=None if is_whole else number + 1)


def _is_sound(row: Note) -> bool:
    try:
        return row.signature == _of_entry(row) and (row.content is None or row.link == _link(row))
    except InvalidTag:
        return False


def _link(row: Note) -> str:
    return keyring.digest(_text("link", row.previous, row.number, row.content))


def _of_entry(row: Note, master: MasterKey | None = None) -> str:
    kind = "gap" if row.__data__.get("content") is None else "entry"
    return (master or keyring.master).sign(_text(kind, row.notebook_id, row.previous, row.number, row.link))


def _of_head(book: Notebook, master: MasterKey | None = None) -> str:
    return (master or keyring.master).sign(_text("head", book.id, book.count, book.link))


def _text(*parts: object) -> str:
    return f"notes:{json.dumps(parts, sort_keys=True)}"
