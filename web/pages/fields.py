"""The field editor. It is one form: adding a field or a starter set only draws it anew, and one Save commits it all."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.agent import agents
from core.errors import Refusal
from core.memory import organization, schemas, sheets, starters
from core.memory.fields import Field, Schema
from core.memory.schemas import Change, LossError
from core.memory.sheets import Row, Sheet
from core.text import counted
from models.agent import Agent
from web.part import Done, Entry, Group, Part, View
from web.posted import Posted
from web.visit import Visit

part = Part(agents.may_edit)
_BLANK = sheets.row_of(Field("", "", ""))
_MOST_ROWS = 2 * organization.FIELDS_RANGE[-1]


@dataclass
class _Editor:
    """The form as it stands, which may be far from what is saved."""

    agent: Agent
    sheet: Sheet
    revision: int
    removed: Sequence[Row] = ()  # ticked for removal, and still shown until the Save

    def view(self, visit: Visit, status: int = 200, **news: object) -> View:
        filled, agreed = schemas.filled(visit.person, self.agent, visit.now)
        draft = schemas.draft(self.agent)
        view = View(
            "staff/editor.html",
            editor=self,
            rows=[*self.sheet.rows, *self.removed],
            key_of=sheets.key_of,
            filled=filled,
            agreed=agreed,
            saved=schemas.working(visit.person, self.agent),
            is_draft=draft is not None,
            at_stake=schemas.loss_on_publishing(self.agent, draft, visit.now).lines() if draft else [],
            discarding=schemas.loss_on_discarding(self.agent, visit.now) if draft else None,
            organization=organization,
            starters=starters.FIELDS,
            **{"refusal": None, "loss": None, "staged": "", "adding": None} | news,
        )
        view.status = status
        return view


@part.page("/fields", Entry("Memory fields", Group.STAFF, 10))
def _list(visit: Visit) -> View:
    found = [(agent, schemas.published(agent), schemas.draft(agent)) for agent in agents.everyone(visit.person)]
    return View("staff/agents.html", agents=found)


@part.page("/fields/{agent}")
def _page(visit: Visit, agent: str) -> View:
    found = agents.existing(agent)
    return _Editor(found, Sheet.of(schemas.working(visit.person, found)), found.memory_revision).view(visit)


@part.action("fields.edit")
def _edit(visit: Visit, agent: str, revision: int, then: str, starter: str, accept: str) -> View | Done:
    editor = _read(visit.form, agents.existing(agent), revision)
    try:
        if then == "add":
            editor.sheet.rows.append(adding := dict(_BLANK))
            return editor.view(visit, adding=adding, staged="Nothing is saved yet.")
        if starter:
            added = editor.sheet.start_from(starter, with_sensitive=organization.SENSITIVE_ALLOWED.get())
            return editor.view(visit, staged=f"The set adds {counted(added, 'field')}. Nothing is saved yet.")
        return _save(visit, editor, publish="publish" in (then, accept), is_accepting=bool(accept))
    except Refusal as refusal:  # each comes before anything is changed
        return editor.view(visit, 422, refusal=refusal)


@part.action("fields.discard")
def _discard(visit: Visit, agent: str, revision: int, accepted: int) -> Done:
    found = agents.existing(agent)
    change = Change(schemas.published(found), revision, accepted=accepted)
    schemas.save(visit.person, found, change, visit.install.models.name_for(None), visit.now)
    return Done("The draft is discarded.")


@part.action("fields.try")
def _try(visit: Visit, agent: str) -> Done:
    found = agents.existing(agent)
    schemas.try_draft(visit.person, found)
    return Done(f"In chat, you now talk to {found.name} with its draft. What it keeps goes into your real memory.")


def _save(visit: Visit, editor: _Editor, *, publish: bool, is_accepting: bool) -> View | Done:
    """A yes to a loss holds only for the very change that was warned of."""
    schema, problems = editor.sheet.read()
    digest = hashlib.sha256(repr((schema, publish)).encode()).hexdigest()
    warned_of, _, count = visit.form.get("warned").partition(":")
    accepted = int(count[:9]) if is_accepting and warned_of == digest and count.isdecimal() else 0
    change = Change(schema, editor.revision, publish, problems, accepted)
    try:
        schemas.save(visit.person, editor.agent, change, visit.install.models.name_for(None), visit.now)
    except LossError as error:
        return editor.view(visit, 422, loss=error.loss, warned=f"{digest}:{error.loss.total}", publish=publish)
    if publish:
        return Done("Published. It is in force now.")
    return Done("Saved as a draft." if schemas.draft(editor.agent) else "Saved. It is the same as what is published.")


def _read(form: Posted, agent: Agent, revision: int) -> _Editor:
    rows = []
    for prefix in form.texts.get("row", [])[:_MOST_ROWS]:
        row = _typed(form, _BLANK, f"{prefix}.") | {"remove": form.get(f"{prefix}.remove")}
        if any(row[name].strip() for name in ("key", "label", "purpose", "options")):
            rows.append(row)
    sheet = Sheet(_typed(form, Sheet.of(Schema()).settings, ""), [row for row in rows if not row["remove"]])
    return _Editor(agent, sheet, revision, [row for row in rows if row["remove"]])


def _typed(form: Posted, defaults: Mapping[str, str], prefix: str) -> dict[str, str]:
    """A box that is not ticked is not sent."""
    return {name: form.get(prefix + name, "off" if value == "on" else value) for name, value in defaults.items()}
