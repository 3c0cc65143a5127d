"""A skill in Markdown. Every word of a manifest's, or a server's, is escaped."""

from collections.abc import Iterable

from bot.chat.capability import button
from core.delivery.cards import Button
from core.delivery.markdown import escape
from core.skills import review
from core.skills.manifest import Manifest, Tool
from core.skills.registry import Installed
from core.text import shorten


def title(manifest: Manifest) -> str:
    return f"**{escape(manifest.title)}**"


def about(manifest: Manifest, tools: Iterable[Tool], *, powers: bool = True) -> str:
    facts = [f"- {heading}: {escape(text)}" for heading, text in review.powers(manifest) if powers]
    monitors = [f"- {escape(one.name)}: {escape(review.monitor_text(one))}" for one in manifest.monitors.values()]
    return "\n\n".join(filter(None, ["\n".join(facts), tool_list(tools), _section("Monitors", monitors)]))


def tool_list(tools: Iterable[Tool]) -> str:
    lines = [
        f"- {escape(tool.name)} ({tool.effect}: {tool.effect.rule}). {escape(shorten(review.tool_text(tool), 800))}"
        for tool in tools
    ]
    return _section("Tools", lines)


def _section(heading: str, lines: list[str]) -> str:
    return "\n".join([f"**{heading}**", *lines]) if lines else ""


def controls(skill: Installed) -> list[Button]:
    """For someone who may manage it."""
    sharing = "Keep to myself" if skill.is_shared else "Share with members"
    return [
        *[button("Review", "skills.review", name=skill.name)] * (skill.is_modified or skill.listing is None),
        *[button("Enter secrets", "skills.secrets", name=skill.name).kept()] * bool(skill.manifest.secrets),
        button(sharing, "skills.share", name=skill.name, is_shared=not skill.is_shared).kept(),
        button("Remove", "skills.remove", name=skill.name).kept(),
    ]
