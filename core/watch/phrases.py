"""Reads requests for a watch in English, with no model, if they name an address, a path, a command or an event.

What is named, and whatever is in quotation marks, is first swapped for a marker, so that no word of it can be taken for
one of the request's. A request with a word left over is not read at all.
"""

import re
from dataclasses import replace

from core.watch import spans
from core.watch.predicates import NEW, NEW_THING, QUOTED, Masked, predicate
from core.watch.sources import commands, files, heard, web
from core.watch.spec import COMPARISONS, Spec, Test, Wish

LONGEST = 3_000
_OPENING = re.compile(r"(?i)(?:(?:hey|hi|ok|okay|please|pls|troth|also|and|(?:can|could|would|will) you)[,.!]? )*")
_CLOSING = re.compile(r"(?i)(?:[,.!?]{0,3} (?:please|pls|thanks|thank you|thx)){1,4}\Z")
_TELL = (
    r"(?:(?:tell?|ping|alert|notify|message|text|warn|nudge|remind|update|buzz|dm|(?P<mail>e-?mail)) (?:me|us)"
    r"|lmk|let (?:me|us) know|(?:send|give) (?:me|us) an? (?:alert|message|ping|notification|shout|heads-up)"
    r"|i(?: want|'d like| would like| need) to (?:know|be (?:told|notified|alerted))"
    r"|(?:set (?:up )?)?an? alert(?: for)?)"
)
_WHEN = r"(?:wh?en(?:ever)?|if|once|as soon as|the moment|(?:each|every) time|in case)"
_WATCH = r"(?:(?:start |keep )?(?:watch|monitor|track|poll|follow)(?:ing)?|keep (?:an eye|watch|tabs) on|subscribe to)"
_THEN = r"(?:[,;.]? (?:and )?then|[,;]? and(?= (?:have|ask|summari[sz]e|send|post|write|explain|translate|draft)\b))"
_FRAMES = [
    re.compile(frame, re.IGNORECASE)
    for frame in (
        rf"{_TELL},? {_WHEN} (?P<clause>.+)",
        rf"{_TELL} (?:about|of) (?P<clause>(?:any )?(?:new|changes) .+)",
        rf"{_WHEN} (?P<clause>.+?),? (?:then |please )?{_TELL}",
        rf"(?:{_WATCH}|check|run) (?P<thing>.+?)[,;.]? (?:(?:and |then )?{_TELL} {_WHEN}|until) (?P<clause>.+)",
        rf"{_WATCH} (?P<thing>.+?)[,;.]? (?:(?:and |then )?{_TELL} (?:about|of)|for) (?P<sought>.+)",
        rf"{_WATCH} (?P<thing>.+)",
    )
]
_WORK_AFTER = re.compile(rf"(?i)(?P<request>.+?){_THEN} (?P<prompt>.+)")
_WORK_WHEN = re.compile(rf"(?i){_WHEN} (?P<request>.+?)(?:,? then|,) (?P<prompt>.+)")
# The rest of the request, a reminder, or a question about what has happened.
_NO_WORK = re.compile(
    rf"(?i)(?:please )?(?:{_TELL}(?:\Z|,| (?:{_WHEN}|by|via|to) )|(?:or|until|what|why|how|is|does)\b)"
)
_OPTION = re.compile(
    rf"(?i)[,;.]? \(?(?:and |but )?(?:(?:(?:check|poll|look)(?:ing)?(?: it)? )?(?P<every>{spans.CADENCE})"
    rf"|(?<!changed )(?<!modified )(?<!updated )(?<!change )(?<!touched )(?<!written to )"
    rf"for (?:the next )?(?P<lasts>{spans.SPAN})"
    r"|(?:until|till) (?P<until>(?:tomorrow|tonight|noon|midnight|next \w+|\w+day|\d[\w:]*|[a-z]{3,9} \d\d?\w*)"
    r"(?: (?!and\b|then\b|every\b|by\b)[\w:]+){0,3})(?=\W*\Z|,| and | then | every | by )"
    r"|(?:by|via|on|over) (?P<channel>e-?mail|slack|telegram|whatsapp)"
    r"|(?P<once>(?:just|only) once|once only))\)?"
    # In "says daily report sent", it is part of what is looked for.
    rf"(?=\W*\Z|[,;.]| (?:and|but|then|until|till|for|every|by|via|just|only|checking|about|of|{_WHEN})\b)"
)
_KINDS = r"(?:web ?)?(?:page|site)|file|log|folder|directory|api|url|json|(?:rss |atom )?feed|blog"
_NOUN = rf"(?:(?:the|this|my|our) )?(?:{_KINDS})"
_IT = rf"(?:(?:{_NOUN}|(?:the )?command|this) (?:at |called )?)?§"
_PART = r"(?:the |its )?(?P<part>[$.]\S+(?: [^§]*?\]\S*)?|[\w-]+(?:[.\[]\S+)?(?: [\w-]+)??)(?: field| value)?"
_CLAUSES = [
    re.compile(clause, re.IGNORECASE)
    for clause in (
        rf"{_IT} (?P<said>.+)",
        rf"(?:there(?:'s| is| are) |any )?(?P<before>{NEW_THING}.*?)"
        rf"(?: (?:appears?|shows? up|arrives?|lands?|is (?:posted|added|published)))?"
        rf" (?:in|on|at|to|from) {_IT}(?P<said> .+)?",
        rf"(?:there(?:'s| is| are) )?(?:any |a )?(?:(?:any|some)thing )?(?P<before>changes?)"
        rf" (?:in|on|at|to) {_IT}(?P<said>)",
        rf"(?P<sought>.+?) (?:appears|shows up|is (?:mentioned|written|logged)) (?:in|on|at|to) {_IT}",
        rf"(?P<gone>.+?) (?:disappears|is gone|is removed) from {_IT}",
        rf"{_PART} (?:of|at|in|on|from) {_IT} (?P<said>.+)",
        rf"{_IT}(?:'s|:)? {_PART} (?P<said>.+)",
        rf"{_IT} (?:returns|has|shows|says|reports|gives) {_PART} (?P<said>.+)",
    )
]
_FIELD = re.compile(rf"(?i)(?:returns|has|shows|reports|gives) {_PART} ?(?::|==?) ?(?P<value>.+)")
_WHOLE = ("output", "content", "contents", "text", "result", "response", "body", "anything", "something", "value")
_RUN_OF = r"(?:(?:a|any|one of my|my|our) (?:scheduled )?(?:task|routine|run)s?(?: or routines?)?|(?P<named>.+?))"
_EVENTS = [
    (heard.WATCH_FIRED, r"(?:watch (?P<named>#?\d+)|(?:my|the) (?P<other>.+) watch) (?:fires|goes off|triggers)"),
    (heard.RUN_FAILED, rf"{_RUN_OF} (?:fails|goes wrong)"),
    (heard.RUN_ENDED, rf"{_RUN_OF} (?:ends|finishes|completes|is (?:done|finished)|has (?:run|finished))"),
]
_TASK = re.compile(r"(?i)(?:task|routine) (.+)|(?:my|the|our) (.+) (?:task|routine)")
_ARRIVES = re.compile(r"(?i)(?:arrives|comes(?: in)?|fires|is (?:called|hit|received|triggered)|gets (?:called|hit))")


def read(text: str, *, command: bool = False) -> Wish | None:
    """With `command`, it needs no words of asking."""
    if len(text) > LONGEST:
        return None
    masked = Masked(text)
    words = _CLOSING.sub("", _OPENING.sub("", masked.text, count=1).rstrip(" .!?"))
    for request in [words, *[f"watch {words}", f"tell me when {words}", f"tell me {words}"] * command]:
        if wish := _with_work(request, masked) or _request(request, masked):
            return wish
    return None


def is_request(text: str) -> bool:
    """Whether it asks to hear of something, and names it, however it goes on."""
    return bool(re.match(rf"{_OPENING.pattern}{_TELL},? {_WHEN} ", text)) and "§" in Masked(text[:LONGEST]).text


def _with_work(words: str, masked: Masked) -> Wish | None:
    """ "Tell me when …, then summarise it", and "when …, post a note"."""
    for pattern, opening in ((_WORK_AFTER, ""), (_WORK_WHEN, "tell me when ")):
        found = pattern.fullmatch(words)
        if found is None or _NO_WORK.match(found["prompt"]) or not _OPTION.sub("", f" {found['prompt']}").strip(" ,"):
            continue
        if wish := _request(opening + found["request"], masked):
            return replace(wish, prompt=masked.restore(found["prompt"], quotes=True))
    return None


def _request(words: str, masked: Masked) -> Wish | None:
    options = {name: value for found in _OPTION.finditer(words) for name, value in found.groupdict().items() if value}
    words = _OPTION.sub("", words)
    for frame in _FRAMES:
        if (found := frame.fullmatch(words)) and (spec := _spec(found.groupdict(""), masked)):
            channel = options.get("channel") or found.groupdict().get("mail")
            return Wish(
                spec,
                spans.cadence(options.get("every", "")),
                spans.seconds(options.get("lasts", "")),
                options.get("until", ""),
                channel and channel.lower().replace("-", ""),
                "once" in options,
            )
    return None


def _spec(found: dict[str, str], masked: Masked) -> Spec | None:
    thing, clause, sought = (found.get(name, "") for name in ("thing", "clause", "sought"))
    if not thing:
        return _clause(clause, masked) if "§" in clause else _event(clause, masked)
    if clause:
        about_it = re.sub(
            rf"(?i)\A(?:it(?:'s(?= ))?|that|{_NOUN})(?= )", lambda it: thing + " is" * ("'" in it[0]), clause
        )
        readings = [about_it, f"{clause} in {thing}", f"{thing} {clause}", f"{thing} has {clause.partition(' ')[2]}"]
        readings = readings if re.match(r"(?i)there(?:'s| is| are) ", clause) else readings[:3]
    elif re.fullmatch(r"(?i)(?:any )?(?:changes?|updates)|", sought):
        readings = [f"{thing} changes"]
    else:
        readings = [f"{thing} has {sought}" if re.match(NEW, sought) else f"{thing} says {sought}"]
    is_named = re.fullmatch(rf"(?i)(?:{_PART} (?:of|at|in|on|from) )?{_IT}", thing)
    return next(filter(None, (_clause(one, masked) for one in readings)), None) if is_named else None


def _clause(clause: str, masked: Masked) -> Spec | None:
    if clause.count("§") != 1 or masked.source is None:
        return None
    for pattern in _CLAUSES:
        if found := pattern.fullmatch(clause):
            parts = found.groupdict("")
            part, said = parts.get("part", ""), parts.get("said", "")
            if parts.get("before"):
                said = "changes" if parts["before"].lower().startswith("change") else f"has {parts['before']}{said}"
            elif "sought" in parts or "gone" in parts:
                said = f"says {parts['sought']}" if "sought" in parts else f"no longer says {parts['gone']}"
            elif not part and masked.has_fields and (field := _FIELD.fullmatch(said)):
                part, said = field["part"], f"is {field['value']}"
            if spec := _about(masked, "" if part.lower() in _WHOLE else masked.restore(part, quotes=True), said):
                return spec
    return None


def _about(masked: Masked, part: str, said: str) -> Spec | None:
    source, target = masked.source or "", masked.target
    if source == heard.SOURCE.name and not part and _ARRIVES.fullmatch(said):
        return Spec(source, target, Test.HAPPENS)
    found = predicate(said, masked, has_part=bool(part))
    if found is None or (found.part and part not in ("", found.part)):
        return None
    spec = Spec(source, target, found.test, found.value, found.part or part)
    if source == commands.SOURCE.name:
        return None if part else spec
    if source == files.SOURCE.name:
        is_size = spec.test in COMPARISONS and not spec.part and re.search(r"(?i)\d ?(?:[kmgt]i?b|bytes)\Z", spec.value)
        spec = replace(spec, part="size") if is_size else spec
        return spec if spec.part.lower() in ("", "mtime", *files.PARTS) else None
    return None if source == web.ANY.name and re.search(QUOTED, spec.part) else spec


def _event(clause: str, masked: Masked) -> Spec | None:
    for event, pattern in _EVENTS:
        if found := re.fullmatch(pattern, clause, re.IGNORECASE):
            name = found["named"] or found.groupdict().get("other") or ""
            if name and event != heard.WATCH_FIRED:
                task = _TASK.fullmatch(name)
                if task is None:
                    return None
                name = task[1] or task[2]
            return Spec(heard.SOURCE.name, event, Test.HAPPENS, part=masked.restore(name))
    return None
