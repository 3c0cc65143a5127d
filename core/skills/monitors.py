"""A monitor is a watch for new items in what a read-only tool lists. Each check is held against the review."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from core import watch as watches
from core.errors import Refusal, SourceError
from core.people.roles import Caller
from core.skills import answers, registry, templates
from core.skills.host import Host
from core.skills.manifest import Json, Monitor
from core.skills.registry import Installed
from core.watch import Draft, Item, Look, Reading, Source, Spec, Test, finding
from core.watch.stored import LISTED, State, spec_of
from models.keys import keyring
from models.watch import Watch

SOURCE = "skill"
MOST_TERMS = 5
LONGEST_TERM = 60
_MOST_ITEMS = 500  # of one answer


def draft(caller: Caller, name: str, monitor: str, terms: Sequence[str] = ()) -> Draft:
    skill = registry.to_use(caller, name)
    if skill.obstacle:
        raise Refusal(skill.obstacle)
    chosen, wanted = declared(skill, monitor), _tidy(terms)
    if not wanted and needs_terms(skill, chosen):
        raise Refusal(f"Say what to watch it for, as in: /skills watch {skill.name} for TOPIC")
    options = {"terms": wanted, "is_direct": not caller.in_group, "label": skill.manifest.title}
    title = chosen.description.rstrip(".") + f" for {', '.join(wanted)}" * bool(wanted)
    spec = Spec(SOURCE, f"{skill.name}/{monitor}", Test.NEW_ITEM, options=options)
    return Draft(spec, title[:200], every=int(chosen.every.total_seconds()))


def needs_terms(skill: Installed, monitor: Monitor) -> bool:
    required = skill.tools[monitor.tool].schema.get("required", ()) if monitor.tool in skill.tools else ()
    return monitor.term in required and monitor.term not in monitor.arguments


def start(caller: Caller, name: str, monitor: str, terms: Sequence[str], now: datetime, *, label: str = "") -> Watch:
    """For a feature that starts one on someone's behalf. Its origin begins with `label`, by which it can be hooked."""
    wanted = draft(caller, name, monitor, terms)
    return watches.create(caller, replace(wanted, origin=_origin(label, name, monitor, terms), whole_chat=True), now)


def verify(caller: Caller, name: str, monitor: str, terms: Sequence[str], *, label: str = "") -> Watch | None:
    """The watch that `start` made, if it is the only one of its kind, is active, and does nothing but tell them."""
    match running(caller, name, monitor, terms):
        case [watch] if watch.origin == _origin(label, name, monitor, terms) and watch.state == State.ACTIVE:
            return watch if watch.task_id is None and watch.delivery is None else None
    return None


def running(caller: Caller, name: str, monitor: str, terms: Sequence[str]) -> list[Watch]:
    """The caller's watches of just this, active or paused, whoever started them."""
    found = finding.sound(list(finding.owned(caller, State.ACTIVE, State.PAUSED).where(Watch.source == SOURCE)))
    wanted = f"{name}/{monitor}", _folded(terms)
    return [one for one in found if (spec_of(one).target, _folded(spec_of(one).options["terms"])) == wanted]


def everyones(skill: Installed) -> list[Watch]:
    found = finding.sound(list(Watch.select().where(Watch.source == SOURCE, Watch.state.in_(LISTED))))
    return [one for one in found if spec_of(one).target.startswith(f"{skill.name}/")]


async def _read(look: Look) -> Reading:
    name, _, monitor = look.spec.target.partition("/")
    skill, terms = await look.means.store.run(lambda: registry.find(name), durable=False), look.spec.options["terms"]
    if skill is None or not (skill.is_shared or (skill.reviewer == look.person.id and look.spec.options["is_direct"])):
        raise SourceError("Its skill is no longer shared.")
    chosen, items = declared(skill, monitor), dict[str, Item]()
    for given in [{chosen.term: term} for term in terms] if chosen.term and terms else [{}]:
        answer = await look.means.crew.of(Host).call(skill, chosen.tool, chosen.arguments | given)
        if not isinstance(answer.data, list):
            raise SourceError(f"What {skill.manifest.title} sent isn't the list that its monitor looks for.")
        items |= {item.id: item for item in _items(skill, chosen, answer.data[:_MOST_ITEMS])}
    sought = [] if chosen.term else terms
    found = [one for one in items.values() if not sought or any(_is_in(term, one.title) for term in sought)]
    # What is there at the start never fires, so the receipt gives a taste of it.
    shown = f"{len(found):,} listed, such as “{found[0].title[:120]}”" if found else "nothing listed"
    return replace(Reading.of(found), shown=shown)


def _items(skill: Installed, monitor: Monitor, listed: list[Json]) -> list[Item]:
    def fill(template: str, item: Json, *, is_needed: bool) -> str:
        values = answers.fields(template, item)
        text = "" if is_needed and None in values.values() else templates.text(template, values)
        return answers.struck(text, skill.secrets.values())

    items = []
    for one in listed:
        if key := fill(monitor.id, one, is_needed=True):
            link = fill("{link}", one, is_needed=True)
            title = " ".join(fill(monitor.title, one, is_needed=False).split()) or key
            items.append(Item(key, title, link if re.fullmatch(r"(?i)https?://\S+", link) else ""))
    if listed and not items:
        raise SourceError(f"What {skill.manifest.title} lists no longer has the id that its monitor looks for.")
    return items


def declared(skill: Installed, monitor: str) -> Monitor:
    if monitor not in skill.manifest.monitors:
        raise Refusal(f"{skill.manifest.title} has no monitor called “{monitor[:64]}”.")
    return skill.manifest.monitors[monitor]


def _tidy(terms: Sequence[str]) -> list[str]:
    tidy = (" ".join(term.strip(" \"'“”‘’").split()) for term in terms)
    wanted = list({term.casefold(): term for term in tidy if term}.values())
    if len(wanted) > MOST_TERMS or any(len(term) > LONGEST_TERM for term in wanted):
        raise Refusal(f"A monitor takes up to {MOST_TERMS} terms, of up to {LONGEST_TERM} characters each.")
    return wanted


def _folded(terms: Sequence[str]) -> list[str]:
    return sorted(term.casefold() for term in _tidy(terms))


def _origin(label: str, name: str, monitor: str, terms: Sequence[str]) -> str:
    return f"{label}{SOURCE}:{name}:{monitor}:{keyring.digest(repr(_folded(terms)))}"


def _is_in(term: str, title: str) -> bool:
    """Each of its words, in any order, singular or plural."""
    wanted, found = ({word.removesuffix("s") for word in re.findall(r"\w+", one.casefold())} for one in (term, title))
    return wanted <= found if wanted else term in title


watches.register(
    Source(SOURCE, _read, label=lambda spec: spec.options["label"], is_private=False, fastest=timedelta(minutes=1))
)
