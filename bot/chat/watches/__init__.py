"""Watches, in chat."""

from bot.chat.capability import Capability
from bot.chat.turn import Install
from bot.chat.watches import changing, listing, phrases, setting, tools
from bot.chat.watches.voice import Voice
from core.watch import Watcher, upkeep
from core.watch.sources.source import Means


def _watcher(install: Install) -> Watcher:
    means = Means(install.store, install.fetcher, install.crew, install.settings.home)
    return Watcher(means, install.clock, install.channels, Voice(install))


capability = Capability.of(
    listing.capability,
    changing.capability,
    phrases.capability,
    setting.capability,
    tools.capability,
    Capability(workers=[_watcher], sweeps=[upkeep.sweep]),
)
