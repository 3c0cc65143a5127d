"""The whole chat face. A new capability is one more entry in `FACE`."""

from bot.chat import (
    agents,
    briefing,
    buttons,
    connect,
    importing,
    linking,
    outside,
    people,
    preferences,
    projects,
    proposals,
    recall,
    routines,
    sending,
    skills,
    timezone,
    trouble,
    usage,
    watches,
    web,
)
from bot.chat import help as helping
from bot.chat.agent import approvals
from bot.chat.attention import activity, leads, promising
from bot.chat.capability import Capability
from bot.chat.guests import desk, handover
from bot.chat.learning import command as learning
from bot.chat.learning import stating
from bot.chat.memory import capturing, consenting, correcting, forgetting, staff, viewing
from bot.chat.memory import editing as field_editing
from bot.chat.runs import ledger
from bot.chat.tasks import agenda, changing, details, editing, firing, listing, moving, others, setting, skipping, tools


def menu() -> list[tuple[str, str]]:
    """For a platform that lists commands. It can't know who is looking, so those of admins come last."""
    return [(name, FACE.commands[name].summary or "") for name in helping.NAMES]


RIGHTS = Capability.of(viewing.capability, correcting.capability, forgetting.capability)
FACE = Capability.of(
    handover.capability,  # first: what staff write to a guest may read like anything
    desk.capability,
    importing.capability,  # early, as a reply to unconfirmed memory must not reach a model
    routines.capability,  # early, as a routine's steps may read like requests
    agents.capability,  # and so may an agent's instructions
    projects.capability,  # and a project's description
    field_editing.capability,
    promising.capability,
    leads.capability,  # before the rights: "forget about the tickets"
    learning.capability,  # and "forget that I like apples"
    RIGHTS,
    consenting.capability,
    capturing.capability,
    staff.capability,
    web.capability,
    recall.capability,
    preferences.capability,
    stating.capability,  # before the tasks: "I love apples, so remind me to buy some" is both
    watches.capability,  # before the tasks: "tell me when …" has no time
    connect.capability,  # and neither has "30 minutes before my dentist appointment"
    skills.capability,
    firing.capability,
    others.capability,
    listing.capability,
    agenda.capability,
    skipping.capability,
    changing.capability,
    moving.capability,
    briefing.capability,
    activity.capability,
    details.capability,
    setting.capability,  # after the others on tasks: "cancel my reminder for 3pm" is no request for one
    editing.capability,
    tools.capability,
    ledger.capability,
    proposals.capability,
    approvals.capability,
    timezone.capability,
    usage.capability,
    buttons.capability,
    people.capability,
    linking.capability,
    sending.capability,
    outside.capability,
    trouble.capability,
    helping.capability,
    moving.afterthoughts,
)
