"""Reminders in chat."""

from bot.chat.capability import Capability
from bot.chat.tasks import changing, editing, firing, listing, setting, tools

# Setting listens last: "cancel my reminder for 3pm" must not be read as a request for one.
capability = Capability.of(
    firing.capability, listing.capability, changing.capability, setting.capability, editing.capability, tools.capability
)
