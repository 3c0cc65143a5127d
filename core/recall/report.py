"""What chat, the web page and the command line say about a search, in plain text."""

from datetime import tzinfo

from core.recall.searching import Found, Meaning, Why
from core.recall.sources import Item
from core.schedule.timing import day_text
from core.text import days_or_years

NOTHING = "I found nothing like that."
_UNTIMELY = "Nothing from that time matches, so these are the nearest. "
_WHY: dict[str, str] = {Why.MEANING: "close in meaning", Why.NEARBY: "said nearby"}
_MEANING = {
    Meaning.ON: "by words and meaning.",
    Meaning.BEHIND: "by words, and by meaning in {progress:.0%} of them: the rest is still catching up.",
    Meaning.FETCHING: "by words alone: the model for meaning is on its way ({progress:.0%}).",
    Meaning.FAILED: "by words alone: the model for meaning {fault}.",
    Meaning.UNASKED: "by words alone: meaning needs your agreement.",
    Meaning.DECLINED: "by words alone: you have turned meaning off.",
    Meaning.OFF: "by words alone: meaning is off on this install.",
}


def origin(item: Item, why: str, zone: tzinfo, themselves: str = "You") -> str:
    """Its source and date, and why it is shown if that isn't plain."""
    speaker = "" if item.talk is None else item.speaker or themselves
    return ", ".join(filter(None, [item.label, speaker, day_text(item.at, zone), _WHY.get(why)]))


def coverage(found: Found) -> str:
    *others, last = [f"{count:,} {name[:-1] if count == 1 else name}" for name, count in sorted(found.covered.items())]
    how = _MEANING[found.meaning].format(progress=int(found.progress * 100) / 100, fault=found.fault)
    is_untimely = found.hits and not any(hit.is_timely for hit in found.hits)
    return f"{_UNTIMELY if is_untimely else ''}Searched {', '.join(others)} and {last}, {how}"


def what_is_sent(provider: str) -> str:
    return (
        f"To search by meaning, {provider} is sent your questions and the text of all that recall covers, "
        "but not private notes or sensitive details."
    )


def period(days: int) -> str:
    if not days:
        return "No history is kept."
    return f"Our private conversations are kept for {days_or_years(days)}, so that you can search them."
