"""/watches: what is being watched, a page at a time, and one up close."""

from bot.chat import paging
from bot.chat.buttons import menu
from bot.chat.capability import Capability, button, misused
from bot.chat.turn import Turn, first_word
from bot.chat.watches import changing, setting, wording
from core.delivery import outbox
from core.delivery.cards import Button, Face
from core.delivery.markdown import escape, prose
from core.errors import Refusal
from core.people import reach
from core.people.roles import Role
from core.redaction import without_secrets
from core.text import counted
from core.watch import finding, stored, webhook, words
from core.watch.sources import heard
from core.watch.stored import State
from models.watch import Watch

capability = Capability()
_VERBS = changing.VERBS | {"show": "show", "open": "show", "token": "token"}
_USAGE = """\
/watches new https://example.org/news changes
/watches 2
/watches pause 2 (or resume, extend, delete, token)
/watches edit 2 every 5 minutes (or until Friday, for 2 weeks, by email)"""


@capability.command(
    "watches",
    "What I'm keeping an eye on",
    usage=_USAGE,
    bare=rf"#?\d+|(?:list|new|add|edit|delivery|{'|'.join(_VERBS)})\b.*",
)
def _command(turn: Turn, rest: str) -> None:
    verb, name = first_word(rest)
    number, change = first_word(name)
    if verb in ("", "list"):
        _show(turn)
        # Asked in a group, a person's own are shown only to them.
        if turn.caller.in_group and finding.listed((private := turn.in_private()).caller):
            _show(private)
    elif verb in ("new", "add", "create"):
        setting.by_command(turn, name)
    elif change and (verb in ("edit", "delivery") or (verb == "extend" and number.lstrip("#").isdecimal())):
        action, args = changing.edit(change, turn)
        changing.act_on(turn, action, _find(turn, number), **args)
    elif verb in changing.VERBS and name.lower() == "all":
        changing.act_on_all(turn, verb)
    elif verb in (*_VERBS, "edit") and name:
        changing.act_on(turn, _VERBS.get(verb, "show"), _find(turn, name))
    elif rest.lstrip("#").isdecimal():
        changing.act_on(turn, "show", _find(turn, rest))
    elif found := finding.by_name(turn.caller, rest):
        changing.act_on(turn, "show", found)
    else:
        misused(turn, "watches")


@capability.command("watch", None, like="watches")
def _new(turn: Turn, rest: str) -> None:
    _command(turn, rest and f"new {rest}")


@capability.phrase(
    r"(?:(?:list|show(?: me)?|what are) )?(?:all )?(?:(?:my|our|the) )?(?:active )?(?:watches|monitors)"
    r"|what are you (?:watching|monitoring|keeping an eye on)(?: for (?:me|us))?|what am i (?:watching|monitoring)"
)
def _by_words(turn: Turn) -> bool:
    if turn.person.role == Role.GUEST:
        return False
    _command(turn, "")
    return True


@capability.action("watches.page")
def _show(turn: Turn, page: int = 1, news: str = "", undo: Button | None = None) -> None:
    turn.only_looked = undo is None
    found = finding.listed(turn.caller)
    view = paging.Page(len(found), page)
    shown = found[view.rows]
    whose, have = ("This group's", "This group has") if turn.caller.in_group else ("Your", "You have")
    heading = f"**{whose} watches**{view.label}" if found else prose(f"{have} no watches. Try {setting.EXAMPLES}.")
    buttons = [one for watch in shown for one in _controls(watch, view.number)]
    face = menu("the watches", [*buttons, *view.buttons("watches.page")], f"watches:{turn.place.thread}", undo)
    turn.say("\n\n".join(filter(None, [news, heading, *(_entry(turn, watch) for watch in shown)])), face)


@capability.action("watches.change")
def _change(turn: Turn, verb: str, watch: str, page: int) -> None:
    """Change a watch and draw the list again, in place."""
    found = finding.get(turn.caller, watch)
    undo = changing.apply(turn, verb, [found])
    _show(turn, page, f"{changing.done(verb)}: {wording.title(found)}", undo)


@capability.action("watch.show")
def _open(turn: Turn, watch: str) -> None:
    turn.only_looked = True
    found = finding.get(turn.caller, watch)
    spec, lines = stored.spec_of(found), [_entry(turn, found), ""]
    if found.source != heard.SOURCE.name:
        lines.append(f"Source: {escape(found.source)}, {escape(without_secrets(spec.target))}")
    if spec.pick:
        lines.append(f"Narrowed by the pattern {escape(spec.pick)}")
    if found.checked_at is not None:
        verb = "checked" if found.check_at else "heard from"
        lines.append(f"Last {verb} {words.moment(found.checked_at, turn.zone, turn.now)}")
    last = found.fired_at and words.moment(found.fired_at, turn.zone, turn.now)
    lines.append(f"Fired {counted(found.fires, 'time')}, last {last}" if last else "It hasn't fired yet")
    if found.task is not None and found.task.approved:
        tools = dict.fromkeys(approval.partition(":")[0] for approval in found.task.approved.split())
        lines.append(f"Its agent may use without asking: {escape(', '.join(tools))}")
    turn.say("\n".join(lines), Face(stored.title_of(found), _own_controls(turn, found), found.id, menu=True))


@capability.section
def _trouble(turn: Turn) -> tuple[str, list[str]]:
    """By name alone, since the cause may quote the source."""
    failing = finding.owned(turn.caller, State.ACTIVE).where(Watch.failure_told)
    return "Watches that I can't check", [wording.title(watch) for watch in finding.sound(list(failing))]


def _find(turn: Turn, name: str) -> list[Watch]:
    found = finding.by_name(turn.caller, name)
    if not found:
        raise Refusal(changing.not_found(name))
    return found


def _entry(turn: Turn, watch: Watch) -> str:
    lines = [f"**#{watch.number}** {wording.heading(watch)}", wording.status(turn, watch)]
    if watch.unsent is not None and watch.state == State.ACTIVE:
        lines.append(f"Its next alert comes {words.moment(stored.release_at(watch), turn.zone, turn.now)}")
    if (stuck := outbox.undelivered([watch.id]).get(watch.id)) and stuck.problem:
        lines.append(f"⚠️ An alert hasn't been delivered: {escape(stuck.problem)}")
    return "\n".join(lines)


def _first_verb(watch: Watch) -> str:
    return {State.ENDED: "extend", State.PAUSED: "resume"}.get(State(watch.state), "pause")


def _controls(watch: Watch, page: int) -> list[Button]:
    changes = [
        button(f"{verb.title()} #{watch.number}", "watches.change", verb=verb, watch=watch.id, page=page)
        for verb in (_first_verb(watch), "delete")
    ]
    return [*changes, wording.control(f"Open #{watch.number}", "show", watch).kept()]


def _own_controls(turn: Turn, watch: Watch) -> list[Button]:
    verbs = dict.fromkeys([_first_verb(watch), "extend", "delete"])
    controls = [wording.control(verb.title(), verb, watch) for verb in verbs]
    linked = [] if turn.caller.in_group else reach.linked_channels(turn.person)
    ways = {f"By {turn.install.title_of(name)}": name for name in linked} | {"By every channel": reach.EVERYWHERE}
    controls += [
        wording.control(label, "deliver", watch, delivery=way)
        for label, way in ({**ways, "As usual": None} if len(linked) > 1 else {}).items()
        if way != watch.delivery
    ]
    if webhook.is_webhook(watch):
        controls.append(wording.control("New token", "token", watch).kept())
    if watch.task is not None:
        controls.append(button("History", "runs.page", origin=watch.task_id).kept())
        controls += [wording.control("Revoke approval", "revoke", watch)] * bool(watch.task.approved)
    return controls
