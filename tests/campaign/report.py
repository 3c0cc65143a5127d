"""What a campaign came to, in words."""

from collections import Counter

from tests.campaign.checker import BREACHES
from tests.campaign.record import APOLOGY, DELETED, NOTED, REMINDER, SET

_MOST_SHOWN = 20


def has_failed(record, verdict):
    return bool(record.mishaps or verdict.breaches)


def of(record, verdict):
    written = Counter(one.channel for one in record.conversations for _ in one.messages)
    lines = [line for one in record.conversations for line in one.lines]
    about = Counter(kind for kind, _ in {(line.kind, line.token) for line in lines})
    said = Counter(line.kind for line in lines)
    duplicates = {f"on {channel} at {cause}": count for (channel, cause), count in sorted(verdict.duplicates.items())}
    rows = {
        "Messages": f"{written.total():,} ({_listed(written)}) in {record.now():.0f} seconds",
        "Actions": f"{about[SET]:,} reminders set, {about[DELETED]:,} of them undone, {about[NOTED]:,} notes kept",
        "Sent": f"{len(lines):,}, with {said[REMINDER]:,} reminders and {said[APOLOGY]:,} apologies for the model",
        "Faults": _listed(record.faults),
        "Sent again": f"{verdict.duplicates.total()} ({_listed(duplicates) or 'none'})",
        "Overtaken": f"{verdict.overtaken} that the platform had failed to hand over",
        "Breaches": _listed({kind: verdict.count(kind) for kind in BREACHES}),
    }
    details = [f"{kind}, in {where}: {what}" for kind, where, what in verdict.breaches]
    return "\n".join([*(f"{name:<11}{row}" for name, row in rows.items()), *record.mishaps, *details[:_MOST_SHOWN]])


def _listed(counts):
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())
