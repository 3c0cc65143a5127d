"""Finding watches. A caller sees their own, and in a group only the group's."""

import re

from peewee import ModelSelect, Query, fn

from core.errors import Refusal
from core.people.roles import Caller, Role, owned_by
from core.text import words_in
from core.watch.stored import LISTED, State, is_readable, label_of, spec_of
from models.prepared import Prepared
from models.watch import Watch

_FILLER = {"a", "an", "the", "my", "that", "for", "on", "of", "file", "page", "site", "https", "http", "www"}


def find(caller: Caller, watch_id: str | None) -> Watch | None:
    return owned(caller, *LISTED, State.DELETED).where(Watch.id == watch_id).get_or_none()


def get(caller: Caller, watch_id: str) -> Watch:
    watch = find(caller, watch_id)
    if watch is None or watch.state == State.DELETED:
        raise Refusal("That watch is gone. /watches shows the rest.")
    return watch


def listed(caller: Caller) -> list[Watch]:
    found = sound(list(owned(caller, *LISTED).order_by(Watch.number)))
    return sorted(found, key=lambda watch: watch.state == State.ENDED)


def newest(caller: Caller, most: int) -> list[Watch]:
    """Those that are active, quickly enough for every model turn."""
    return sound((_of_group if caller.in_group else _of_person).rows(caller.owner.id, most))


def by_name(caller: Caller, text: str) -> list[Watch]:
    """The watches that a number, or words from a name, an address or a condition, could mean."""
    if number := re.fullmatch(r"#?([0-9]{1,9})", text.strip()):
        return sound(list(owned(caller, *LISTED).where(Watch.number == int(number[1]))))
    wanted = _words(text)
    known = [(watch, spec_of(watch)) for watch in listed(caller)] if wanted else []
    described = [(one, _words(f"{one.title} {label_of(one)} {spec.target} {spec.value}")) for one, spec in known]
    return [one for one, spec in known if wanted in (_words(one.title), _words(spec.target))] or [
        watch for watch, words in described if wanted <= words
    ]


def by_origin(caller: Caller, origin: str) -> Watch | None:
    return owned(caller, *LISTED).where(Watch.origin == origin).get_or_none()


def with_origin(prefix: str) -> list[Watch]:
    """Everyone's, so this is for the feature that set them and never for showing."""
    starts_so = fn.SUBSTR(Watch.origin, 1, len(prefix)) == prefix
    return list(Watch.select().where(starts_so, Watch.state.in_(LISTED)))


def owned(caller: Caller, *states: State) -> "ModelSelect[Watch]":
    is_member = caller.person.role != Role.GUEST
    return Watch.select().where(owned_by(Watch, caller.owner), Watch.state.in_(states if is_member else ()))


def sound(found: list[Watch]) -> list[Watch]:
    """A damaged one must not spoil a list. The watcher reports it."""
    return [watch for watch in found if is_readable(watch)]


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words_in(text) if word not in _FILLER}


@Prepared
def _of_person(person: str, most: int) -> Query:
    return (
        Watch.select()
        .where(Watch.person == person, Watch.state == State.ACTIVE)
        .order_by(Watch.number.desc())
        .limit(most)
    )


@Prepared
def _of_group(chat: str, most: int) -> Query:
    return (
        Watch.select().where(Watch.chat == chat, Watch.state == State.ACTIVE).order_by(Watch.number.desc()).limit(most)
    )
