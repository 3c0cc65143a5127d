"""/skills: what there is, and sharing or removing one."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from bot.chat import web
from bot.chat.buttons import UNDO, confirm
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred
from bot.chat.paging import Page
from bot.chat.skills import installing, monitoring, wording
from bot.chat.turn import Turn, first_word, tell
from core.delivery.cards import Face
from core.delivery.markdown import escape, prose
from core.delivery.outbox import Message
from core.errors import Refusal
from core.people import accounts, roles
from core.skills import registry
from core.skills.registry import Installed
from core.text import shorten
from models.people import Person

capability = Capability()
_NAME = r"(?P<name>[\w -]{1,40}?)"
_USAGE = """\
/skills hacker-news (its name)
/skills watch hacker news for rust"""
_FOR_ADMINS = """\
/skills install (or install and a folder)
/skills share hacker-news (or unshare, review, remove)"""


@capability.command(
    "skills",
    "Tools that I can use",
    usage=_USAGE,
    for_admins=_FOR_ADMINS,
    addressed=".*",
    bare=r"(?:install|review|share|unshare|remove|watch) .+|install",
)
def _command(turn: Turn, rest: str) -> None:
    match first_word(rest):
        case ("" | "list", _):
            _list(turn)
        case ("install" | "add", typed):
            installing.install(turn, typed)
        case ("review" | "update", name) if name:
            installing.review_again(turn, name)
        case ("share" | "unshare" as verb, name) if name:
            _share(turn, name, is_shared=verb == "share")
        case ("remove" | "uninstall" | "delete", name) if name:
            _ask_to_remove(turn, name)
        case ("watch" | "monitor", text):
            monitoring.by_command(turn, text)
        case ("secret" | "secrets" | "key" | "token", _):
            roles.require_admin(turn.person)
            opening = "I take no secret in chat. If you typed one, replace it at its service. Enter them here:"
            web.send_link(turn, "/skills", opening)
        case ("review" | "share" | "unshare" | "remove" as verb, _):
            raise Refusal(f"Say which, as in: /skills {verb} NAME")
        case _:
            _show(turn, rest)


@capability.phrase(
    r"(?:what|which) skills (?:do you have|are (?:there|installed))|(?:list|show)(?: me)?(?: your| my| the)? skills"
)
def _list_by_words(turn: Turn) -> None:
    _list(turn)


@capability.phrase(rf"install (?:the )?skill (?:from |in |at )?(?P<path>\S+)|install (?:the )?{_NAME} skill")
def _install_by_words(turn: Turn, path: str, name: str) -> None:
    installing.install(turn, path or name)


@capability.phrase(rf"(?:remove|uninstall) the {_NAME} skill")
def _remove_by_words(turn: Turn, name: str) -> None:
    _ask_to_remove(turn, name)


def _after_a_look(turn: Turn, then: Callable[[Turn], None]) -> None:
    """So that a folder which has changed is shown as that."""
    turn.only_looked = True
    if registry.visible(turn.caller):
        raise Deferred(partial(registry.recheck, turn.install.store, turn.now), lambda turn, _: then(turn))
    then(turn)


@capability.action("skills.list")
def _list(turn: Turn, page: int = 1) -> None:
    def compose(turn: Turn) -> None:
        skills = registry.visible(turn.caller)
        shown = Page(len(skills), page)
        built_in = [f"- {kit.name}: {escape(kit.summary)}" for kit in turn.install.face.kits if kit.applies(turn)]
        built_in.append("- calendar and mail: your own, in a direct chat, after /connect")
        who = "/skills install adds one." if roles.is_admin(turn.person) else "An admin can add more."
        lines = [f"**Skills**{shown.label}", *map(_line, skills[shown.rows])] if skills else ["No skill is installed."]
        buttons = [button(shorten(one.manifest.title, 30), "skills.show", name=one.name) for one in skills[shown.rows]]
        turn.say(
            "\n\n".join(["\n".join(lines), "\n".join(["**Built in**", *built_in]), who]),
            Face("skills", [*buttons, *shown.buttons("skills.list")], menu=True) if skills else None,
        )

    _after_a_look(turn, compose)


def _line(skill: Installed) -> str:
    obstacle = f" ⚠️ {prose(skill.obstacle)}" if skill.obstacle else ""
    name = wording.title(skill.manifest) + " (not shared)" * (not skill.is_shared)
    return f"- {name}: {escape(skill.manifest.summary)}{obstacle}"


@capability.action("skills.show")
def _show(turn: Turn, name: str) -> None:
    def compose(turn: Turn) -> None:
        skill = registry.get(turn.caller, name)
        manifest, is_manager = skill.manifest, registry.may_manage(turn.person, skill) and not turn.caller.in_group
        buttons = monitoring.buttons(skill) + (wording.controls(skill) if is_manager else [])
        turn.say(
            f"{_line(skill).removeprefix('- ')}\n\n{wording.about(manifest, skill.tools.values(), powers=is_manager)}",
            Face(manifest.title, buttons) if buttons else None,
        )

    _after_a_look(turn, compose)


@capability.action("skills.secrets")
def _secrets(turn: Turn, name: str) -> None:
    skill = registry.managed(turn.caller, name)
    web.send_link(turn, f"/skills/{skill.name}", f"Enter the secrets of {wording.title(skill.manifest)} here:")


@capability.action("skills.share")
def _share(turn: Turn, name: str, is_shared: bool) -> None:
    skill = registry.share(turn.caller, name, is_shared=is_shared)
    title, secrets = (
        wording.title(skill.manifest),
        ", with the secrets that were entered" * bool(skill.manifest.secrets),
    )
    turn.say(
        f"Every member can now use {title}{secrets}."
        if is_shared
        else f"{title} is now only for whoever installed it.",
        Face(skill.manifest.title, [button(UNDO, "skills.share", name=skill.name, is_shared=not is_shared)]),
    )


@capability.action("skills.remove")
def _ask_to_remove(turn: Turn, name: str) -> None:
    skill = registry.managed(turn.caller, name)
    question = (
        f"Remove {wording.title(skill.manifest)}? Its secrets and everyone's watches on it go too. Its folder stays."
    )
    confirm(turn, question, button("Remove it", "skills.removed", name=skill.name), skill.manifest.title)


@capability.action("skills.removed")
def _remove(turn: Turn, name: str) -> None:
    turn.say(f"Removed {wording.title(registry.remove(turn.caller, name, turn.now).manifest)}.")


@registry.outdated.connect
def _tell_reviewer(skill: Installed, now: datetime) -> None:
    reviewer = Person.get_or_none(Person.id == skill.reviewer)
    reader = reviewer if reviewer and registry.may_manage(reviewer, skill) else accounts.owner()
    face = Face(skill.manifest.title, [button("Review", "skills.review", name=skill.name)])
    tell(reader, Message(f"⚠️ {prose(skill.obstacle or '')}", face), now)
