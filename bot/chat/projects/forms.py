"""A new project or goal in one message: its name, and then any parts, each after its label and a colon."""

import re
from collections.abc import Mapping
from datetime import datetime

from bot.chat.turn import Turn
from core.projects.sheet import PARTS
from core.schedule import grammar
from core.schedule.timing import Once

PROJECT = {
    "name": "name|rename|title",
    "description": "description|about",
    "outcome": "outcome|goal",
    "focus": "focus",
    "next_steps": "next(?: steps?)?",
    "criteria": "(?:acceptance )?criteri(?:a|on)|done when",
    "constraints": "constraints?",
    "notes": "notes?",
    "checklist": "checklist(?: item)?|to-?dos?|item",
}
GOAL = {
    "title": "title|name|rename",
    "done_when": "(?:done|complete|completed) when|(?:completion )?condition",
    "check_at": "(?:next )?check",
    "next_step": "next(?: step)?",
    "blocker": "blocker|blocked(?: by| on)?",
    "deadline": "deadline|due(?: date)?",
}
_BULLET = re.compile(r"\s*(?:[-*•–]|\d{1,2}[.)])\s")
_BY = re.compile(r"(?is)(.*?\S)[,;]?\s++(?:due by|due on|by|due|before)\s++(.{1,60})")


def project(text: str) -> dict[str, str]:
    """Unlabelled lines under the name are criteria if they are a list, and otherwise the description."""
    head, parts = _labelled(text, PROJECT)
    name, *lines = head.splitlines() or [""]
    criteria = [line for line in lines if _BULLET.match(line)]
    description = "\n".join(line for line in lines if line not in criteria)
    found = {"name": _bare(name), "description": description, "criteria": "\n".join(criteria)}
    for part, one in parts:
        found[part] = "\n".join(filter(None, [found.get(part), entries(part, one)]))
    return {part: one for part, one in found.items() if one.strip()}


def entries(part: str, text: str) -> str:
    """In a list, a semicolon starts another entry."""
    return text.replace(";", "\n") if PARTS[part].most and not PARTS[part].is_prose else text


def goal(text: str, asked_at: datetime) -> dict[str, str]:
    head, parts = _labelled(text, GOAL)
    found = {"title": _bare(head)}
    for start in (word.start() for word in re.finditer(r"\S+", head[:400])):
        if (by := _BY.fullmatch(head.rstrip(" ."), start)) and _is_a_day(by[2], asked_at):
            found = {"title": _bare(head[: by.end(1)]), "deadline": by[2]}
            break
    return found | dict(parts)


def unclear_deadline(title: str, asked_at: datetime) -> str:
    """The words that end a title if they speak of a time, but not of one day to come: "by next week", "by June"."""
    for start in (word.start() for word in re.finditer(r"\S+", title)):
        by = _BY.fullmatch(title.rstrip(" ."), start)
        if by and not by[2].isdecimal() and any(grammar.read_time(f"{day}{by[2]}", asked_at) for day in ("", "1 ")):
            return by[2]
    return ""


def is_wondering(turn: Turn) -> bool:
    """A question changes nothing, unless it is a polite request, or its mark belongs to the words after a colon."""
    return turn.words.rstrip().endswith("?") and not re.search(
        r"(?i)\b(?:(?:can|could) you|please|pls)\b|:", turn.words
    )


def is_a_place(text: str) -> bool:
    """Whether what follows "add a goal to" says where it goes, and not what it is."""
    return re.match(r"(?i)(?:the|this|that|these|my|our|your|his|her|their|an?|it|project)\b", text) is not None


def leading(text: str, labels: Mapping[str, str]) -> tuple[str, str] | None:
    """The part that a command's words begin with, and the rest."""
    for part, label in labels.items():
        if found := re.fullmatch(rf"(?is)(?:{label})(?:\s*:\s*|\s+|\Z)(.*)", text):
            return part, found[1].strip()
    return None


def as_typed(turn: Turn, caught: str) -> str:
    """What a phrase caught, with the line breaks that matching took out."""
    pattern = r"\s+".join(re.escape(word).replace("'", "['’]") for word in caught.split())
    found = re.findall(pattern, turn.words) if pattern else []
    return str(found[-1]) if found else caught


def is_nothing(text: str) -> bool:
    return text.casefold().strip(" .") in ("none", "clear", "nothing", "-")


def _labelled(text: str, labels: Mapping[str, str]) -> tuple[str, list[tuple[str, str]]]:
    either = "|".join(f"(?P<{part}>{label})" for part, label in labels.items())
    marks = list(re.finditer(rf"(?i)(?:\A|[\n;.,]| [-–—] )[ \t]*(?:the )?(?:{either})[ \t]*(?::|(?<=when) )", text))
    ends = [*(mark.start() for mark in marks), len(text)]
    parts = [(mark.lastgroup or "", text[mark.end() : end].strip()) for mark, end in zip(marks, ends[1:], strict=True)]
    return text[: ends[0]].strip(), parts


def _bare(name: str) -> str:
    name = name.strip().rstrip(";:,")
    name = name[1:-1] if re.fullmatch(r"[\"“'‘][^\"“”]+[\"”'’]", name) else name
    return name[:1].upper() + name[1:] if name.partition(" ")[0].islower() else name


def _is_a_day(words: str, asked_at: datetime) -> bool:
    """In "cut costs by 10", the number is no time."""
    reading = grammar.read_time(words, asked_at)
    is_one = isinstance(reading, grammar.Plan) and isinstance(reading.schedule, Once)
    return not words.strip().isdecimal() and (is_one or words.lower() == "today")
