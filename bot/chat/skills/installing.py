"""The review, as cards: one for the folder and then, if it has a server, one for the tools that this lists."""

import asyncio
import json
from functools import partial
from pathlib import Path

from bot.chat.buttons import decline
from bot.chat.capability import Capability, button
from bot.chat.handoff import Deferred
from bot.chat.skills import monitoring, wording
from bot.chat.turn import Turn, quoted
from core.delivery.cards import Face
from core.delivery.markdown import escape, prose
from core.delivery.messages import File
from core.errors import Refusal
from core.people import roles
from core.skills import listings, registry, review
from core.skills.answers import CallError
from core.skills.host import Host
from core.skills.manifest import FILE, Json
from core.skills.reading import ManifestError
from core.skills.registry import Installed
from core.skills.review import Draft
from core.text import counted, shorten

capability = Capability()
_MOST_PROBLEMS = 60
_MOST_BUTTONS = 8
_NO = decline("No", "Not approved.")
_Stage = tuple[Installed, list[Json] | Refusal | None]  # with its server's listing, or why there is none


@capability.action("skills.install")
def install(turn: Turn, typed: str) -> None:
    roles.require_admin(turn.person)
    home = turn.install.settings.home
    if typed:
        raise _examining(review.locate(turn.person, home, typed))
    installed = {skill.folder for skill in registry.everything()}
    waiting = [name for name in review.on_shelf(home) if home / review.SHELF / name not in installed]
    buttons = [button(shorten(name, 40), "skills.install", typed=name) for name in waiting[:_MOST_BUTTONS]]
    turn.step_aside().say(
        f"A skill is a folder with a {FILE}. Put it in {escape(str(home / review.SHELF))}, and then say "
        "/skills install and its name. The owner can also give any folder's path.",
        Face("skills", buttons) if buttons else None,
    )


@capability.action("skills.review")
def review_again(turn: Turn, name: str) -> None:
    raise _examining(registry.managed(turn.caller, name).folder)


def _examining(folder: Path) -> Deferred:
    async def read() -> Draft | ManifestError:
        try:
            return await asyncio.to_thread(review.examine, folder)
        except ManifestError as error:
            return error

    return Deferred(
        read, lambda turn, found: _show(turn, found) if isinstance(found, Draft) else _problems(turn, found)
    )


def _problems(turn: Turn, error: ManifestError) -> None:
    lines = "".join(f"\n- {escape(shorten(one, 300))}" for one in error.problems[:_MOST_PROBLEMS])
    more = f"\n- and {len(error.problems) - _MOST_PROBLEMS} more" * (len(error.problems) > _MOST_PROBLEMS)
    turn.step_aside().say(f"That skill's {FILE} has {counted(len(error.problems), 'problem')}:{lines}{more}")


def _show(turn: Turn, draft: Draft) -> None:
    review.check_allowed(turn.person, draft)
    manifest, before = draft.manifest, registry.find(draft.manifest.name)
    parts = [
        f"Install {wording.title(manifest)} ({escape(manifest.summary)})?"
        + f" It replaces the {escape(manifest.name)} that is installed." * bool(before),
        f"It is {counted(len(draft.files), 'file')} in {escape(str(draft.folder))}, with the hash "
        f"{draft.digest[:12]}. If they change, it stops until it is reviewed again.",
        wording.about(manifest, manifest.tools.values()),
    ]
    if manifest.server:
        verb = "starts its program" if manifest.runs_program else "connects to its server"
        parts.append(f"Approving {verb}, to ask what tools it has. You'll be shown those before any is used.")
    approve = button("Approve", "skills.approve", folder=str(draft.folder), digest=draft.digest)
    turn.step_aside().say("\n\n".join(parts), Face(manifest.title, [approve, _NO], asks=True, guarded=True))


@capability.action("skills.approve")
def _approve(turn: Turn, folder: str, digest: str) -> None:
    async def approve() -> _Stage:
        draft = await asyncio.to_thread(review.examine, Path(folder))
        return await _ask_server(turn, await turn.install.store.run(partial(keep, draft)))

    def keep(draft: Draft) -> Installed:
        """It is committed before any server is started, and so stands if that fails."""
        if (later := turn.later(turn.install.clock.now())) is None:
            raise Refusal("You no longer have access.")
        return review.approve(later.person, draft, digest, later.now)

    roles.require_admin(turn.person)
    raise Deferred(approve, _go_on)


@capability.action("skills.continue")
def _continue(turn: Turn, name: str) -> None:
    raise Deferred(partial(_ask_server, turn, registry.managed(turn.caller, name)), _go_on)


async def _ask_server(turn: Turn, skill: Installed) -> _Stage:
    if skill.listing is not None or skill.missing_secrets:
        return skill, None
    try:
        return skill, await turn.install.crew.of(Host).listing(skill)
    except Refusal as refusal:
        return skill, refusal


def _go_on(turn: Turn, stage: _Stage) -> None:
    skill, found = stage
    if skill.listing is not None:
        _receipt(turn, skill)
    elif isinstance(found, list):
        _show_listing(turn, skill, found)
    elif isinstance(found, ManifestError):
        _problems(turn, found)
    else:
        said = f" It said: {quoted(found.said, 400)}" if isinstance(found, CallError) and found.said else ""
        turn.say(
            f"I haven't got the tools of {wording.title(skill.manifest)} yet. "
            f"{prose(str(found or skill.obstacle))}{said}",
            Face(skill.manifest.title, [button("Continue", "skills.continue", name=skill.name)]),
        )


def _show_listing(turn: Turn, skill: Installed, listing: list[Json]) -> None:
    tools = [tool for tool in listings.tools_of(skill.manifest, listing).values() if tool.request is None]
    approve = button("Approve", "skills.approve_tools", name=skill.name, digest=skill.digest, listing=listing)
    whole = json.dumps(listing, indent=2)  # in ASCII, where no character can hide
    turn.say(
        "This is all that its server would tell the model.",
        file=File(f"{skill.name}-tools.json", "application/json", whole.encode()),
    )
    turn.say(
        f"The server of {wording.title(skill.manifest)} offers {counted(len(tools), 'tool')}. If it ever lists them "
        f"differently, the skill stops until it is reviewed again.\n\n{wording.tool_list(tools)}",
        Face(skill.manifest.title, [approve, _NO], asks=True, guarded=True),
    )


@capability.action("skills.approve_tools")
def _approve_tools(turn: Turn, name: str, digest: str, listing: list[Json]) -> None:
    _receipt(turn, review.approve_listing(turn.caller, name, digest, listing))


def _receipt(turn: Turn, skill: Installed) -> None:
    audience = "every member" if skill.is_shared else "you alone, and not in groups"
    turn.say(
        f"Installed {wording.title(skill.manifest)}, for {audience}. {prose(skill.obstacle or '')}".strip(),
        Face(skill.manifest.title, monitoring.buttons(skill) + wording.controls(skill)),
    )
