"""The two halves of a clause such as "~/build.log says BUILD OK": what is named, and what is said of it."""

import re
from typing import NamedTuple

from core.watch import numbers, spans
from core.watch.sources import commands, files, heard, web
from core.watch.spec import COMPARISONS, Test

QUOTED = r"¶\d+¶"
NEW = r"(?i)(?:an? |any )?new\b|(?:any|some)thing new"
NEW_THING = (
    r"(?:(?:an? |any )?new(?: (?!about|mentioning|with|containing|in\b|on\b|at\b)\w+){1,2}|(?:any|some)thing new)"
)
_QUOTATION = r"""(?:`[^`]+`|["“„][^"“”]*["”“]|(?<![\w\[=])['‘][^'‘’]+['’](?![\w\]]))"""
_ENDS = r"(?=[.,;:!?)]*(?:\s|\Z))"
_DOMAINS = "com|org|net|io|dev|app|ai|co|gov|edu|info|me|tv|xyz|eu|uk|de|fr|es|it|nl|pt|ch|ca|au|in|br|jp|local|lan"
_ADDRESS = (
    rf"<https?://[^\s>]+>|https?://(?:\([^\s()]*\)|\S)+?{_ENDS}"
    rf"|(?<![\w./$@~-])(?:[a-z\d-]+\.)+(?:{_DOMAINS})(?::\d+)?(?:/\S*?)?{_ENDS}"
)
_PATH = rf"(?<![\w/.:])(?<!matches )(?<!match )(?<!matching )(?<!regex )(?<!pattern )~?/[^\s/](?:\\ |\S)*?{_ENDS}"
# A chat app may have taken the backticks off.
_BARE_COMMAND = re.compile(
    r"(?i)\b(?:the command|the output of(?: the command)?) (?![`\"“'‘])(.+?)"
    r"(?= (?:says|shows|prints|outputs|returns|contains|matches|changes|is|goes|drops|rises|falls|exceeds|reaches|hits"
    r"|succeeds|fails|no longer|equals)\b)"
)
_PIECE = re.compile(
    rf"(?i)(?P<pattern>(?:(?<=matches )|(?<=matching )|(?<=regex )|(?<=pattern ))/(?:\\.|[^/\\])+/i?(?!\w))"
    rf"|(?P<quoted>{_QUOTATION})|(?P<address>{_ADDRESS})|(?P<path>{_PATH})"
    r"|(?P<webhook>\b(?:(?:an?|my|the|our) )?(?:new )?(?:(?:github|gitlab|ci) )?webhook(?: (?:call|event))?\b)|[§¶]"
)
_SOUGHT = re.compile(r"(?i)\b(?:says|contains|shows|mentions|includes|matches|for|is|equals|prints|returns|has) \Z")

_GOES = r"(?:(?:is|are|goes|gets|rises|climbs|drops|falls|dips|sinks|grows|shows|says|reads|returns|prints) )?"
_THINGS = (
    r"(?:items?|posts?|entry|entries|articles?|stor(?:y|ies)|releases?|episodes?|files?|lines?|videos?|jobs?|listings?"
    r"|versions?|issues?|results?|comments?)"
)
_ABOUT = r"(?: (?:about|mentioning|with|containing|matching|saying|that (?:mentions?|says?|contains?)) (?P<value>.+))?"
_SAYS = r"(?:say|show|mention|print|output|read|report|return|contain|include|list)"
_TOUCHED = r"(?:changed?|(?:been )?(?:modified|updated|touched|written to))"
_FORMS = [
    (test, re.compile(form, re.IGNORECASE))
    for test, form in (
        (Test.NEW_ITEM, rf"(?:has|gets|publishes|posts|shows|adds|lists) (?:{NEW_THING}|an? \w+ {_THINGS}){_ABOUT}"),
        (Test.NEW_ITEM, rf"(?:has|gets|publishes|posts) (?:an? {_THINGS}|(?:any|some)thing){_ABOUT}"),
        (
            Test.CHANGES,
            r"changes|(?:has |is |gets )(?:changed|(?:been )?(?:updated|modified|edited)|different)|updates"
            r"|(?:changes(?: in)?) (?P<size>size)|(?:is|gets) (?P<modified>touched)",
        ),
        (
            Test.AT_LEAST,
            rf"{_GOES}(?:(?:at least|up to|to or above) |(?:>=|≥) ?)(?P<value>.+)|(?:rises|climbs|grows) to (?P<to>.+)",
        ),
        (
            Test.AT_MOST,
            rf"{_GOES}(?:(?:at most|down to|to or below) |(?:<=|≤) ?)(?P<value>.+)|(?:drops|falls|dips) to (?P<to>.+)",
        ),
        (Test.ABOVE, rf"{_GOES}(?:(?:above|over|past|beyond|(?:more|greater|higher) than|exceeds) |> ?)(?P<value>.+)"),
        (Test.BELOW, rf"{_GOES}(?:(?:below|under|(?:less|lower|cheaper|fewer) than) |< ?)(?P<value>.+)"),
        (Test.ABOVE, rf"{_GOES}(?P<size>bigger|larger) than (?P<value>.+)"),
        (Test.BELOW, rf"{_GOES}(?P<size>smaller) than (?P<value>.+)"),
        (
            Test.ABOVE,
            rf"(?:is older than|(?:hasn't|has not|doesn't|does not) {_TOUCHED} (?:for|in)) (?P<age>{spans.SPAN})",
        ),
        (Test.REACHES, r"(?:hits|reaches|crosses|passes|gets to) (?P<value>.+)"),
        (
            Test.MISSING,
            r"disappears|is (?:gone|deleted|removed|missing)|(?:gets|has been) (?:deleted|removed)"
            r"|goes (?:away|missing)|no longer exists|(?:doesn't|does not) exist"
            r"|(?:is|goes) (?:down|offline)|is unreachable|stops (?:responding|answering)",
        ),
        (
            Test.EXISTS,
            r"appears|exists|shows up|is (?:there|created|present)|(?:gets|has been) created|responds|answers"
            r"|(?:is|comes) (?:back(?: up| online)?|up|online|reachable)(?: again)?",
        ),
        (Test.MATCHES, r"matches (?:the )?(?:regex |pattern |regular expression )?(?P<value>.+)"),
        (
            Test.LACKS,
            rf"(?:no longer (?:{_SAYS}s|has)|(?:doesn't|does not) (?:{_SAYS}|have)"
            r"|stops (?:saying|showing|containing)) (?P<value>.+?)(?: any ?more)?",
        ),
        (Test.CONTAINS, r"(?:contains|includes) (?:the (?:text|string) )?(?P<value>.+)"),
        (
            Test.SAYS,
            rf"{_SAYS}s:? (?:the (?:words?|phrase|text|line) )?(?P<value>.+)|has (?:the words? )?(?P<to>{QUOTED})",
        ),
        (Test.DIFFERS, r"(?:is not|isn't|is no longer|differs from|changes from|stops being|!=) (?P<value>.+)"),
        (Test.EQUALS, r"(?:is equal to|equals|becomes|turns|changes to|is|==?) (?P<value>.+)"),
    )
]
_OUTCOMES = {"succeeds": Test.EXISTS, "passes": Test.EXISTS, "works": Test.EXISTS, "fails": Test.MISSING}
# Unquoted, these begin a description of what is looked for, or a further condition, and not the very words.
_NOT_LITERAL = re.compile(
    r"(?i)\A(?:an?|the|that|my|any\w*|some\w*|it|it's|there|they|we|i|whether|how|what)\b"
    r"|\b(?:above|below|(?:more|less) than|unless|but only|(?:and|or) (?:it|tell|ping|send|let|when|if))\b|\band ¶"
    r"|\b(?:at \d|tomorrow\Z|every \w+)"
)
_MOST_BARE_WORDS = 8
_LONGEST_CUE = 20  # characters before a quotation that can say what it is


class Masked:
    """A request with § for what it names, and ¶n¶ for each quotation."""

    def __init__(self, text: str) -> None:
        self.source: str | None = None
        self.target = self._named = ""
        self._quotations: list[str] = []
        text = _BARE_COMMAND.sub(r"`\1`", text.strip(), count=1)
        self.text = " ".join(_PIECE.sub(self._mask, text).replace("’", "'").split())

    @property
    def has_fields(self) -> bool:
        return self.source in (web.ANY.name, heard.SOURCE.name)

    def restore(self, text: str, *, quotes: bool = False) -> str:
        def quotation(found: re.Match[str]) -> str:
            whole = self._quotations[int(found[0][1:-1])]
            if quotes or not re.fullmatch(rf"{_QUOTATION}|/.+/i?", whole):
                return whole
            return f"(?i){whole[1:-2]}" if whole.endswith("/i") else whole[1:-1]

        return re.sub(rf"{QUOTED}|§", lambda found: self._named if found[0] == "§" else quotation(found), text)

    def _mask(self, found: re.Match[str]) -> str:
        before = found.string[max(found.start() - _LONGEST_CUE, 0) : found.start()]
        named = None if self.source or (_SOUGHT.search(before) and found["quoted"]) else _name(found, before)
        if named is None:
            self._quotations.append(found[0])
            return f"¶{len(self._quotations) - 1}¶"
        (self.source, self.target), self._named = named, found[0]
        return "§"


class Predicate(NamedTuple):
    test: Test
    value: str = ""
    part: str = ""  # of a file, where the words imply one


def predicate(said: str, masked: Masked, *, has_part: bool) -> Predicate | None:
    if masked.source == commands.SOURCE.name and said.lower() in _OUTCOMES:
        return Predicate(_OUTCOMES[said.lower()])
    for test, form in _FORMS:
        if found := form.fullmatch(said):
            groups = found.groupdict("")
            part = next((name for name in ("size", "age", "modified") if groups.get(name)), "")
            if part and masked.source != files.SOURCE.name:
                continue
            if part == "age":
                return Predicate(test, spans.words(spans.seconds(groups["age"]) or 0), part)
            value = _value(test, groups.get("value") or groups.get("to", ""), masked, has_part=has_part)
            if value is not None:
                return Predicate(
                    Test.EQUALS if test is Test.SAYS and has_part and said[:3] == "ret" else test, value, part
                )
            if test in COMPARISONS:
                return None
    return None


def _value(test: Test, words: str, masked: Masked, *, has_part: bool) -> str | None:
    if test in COMPARISONS:
        words = masked.restore(re.sub(r"(?i) (?:full|used|bytes|degrees)\Z|°[CF]?\Z", "", words))
        return words if numbers.alone(words) else None
    if test is Test.MATCHES:
        return masked.restore(words)
    alternatives = words.split(" or ")
    for one in alternatives:
        is_literal = not _NOT_LITERAL.search(one) and len(one.split()) <= _MOST_BARE_WORDS
        # "The page is in stock" is a matter of judgement, and "its status is shipped" is not.
        is_exact = test not in (Test.EQUALS, Test.DIFFERS) or has_part or masked.source == commands.SOURCE.name
        if not (re.fullmatch(QUOTED, one) or (is_literal and (is_exact or numbers.alone(one)))):
            return None
    return "\n".join(" ".join(masked.restore(one).split()) for one in alternatives)


def _name(found: re.Match[str], before: str) -> tuple[str, str] | None:
    """The source and target that a piece of a request names."""
    inner = found[0][1:-1].strip() if found["quoted"] else found[0]
    is_command = re.search(r"(?i)\b(?:command|output of|run) \Z", before)
    if found["webhook"]:
        return heard.SOURCE.name, heard.WEBHOOK
    if found["pattern"]:
        return None
    if found["quoted"] and is_command:
        return commands.SOURCE.name, inner
    if found["address"] or re.fullmatch(_ADDRESS, inner, re.IGNORECASE):
        return web.ANY.name, inner
    is_code = found[0].startswith("`")
    if re.match(r"~?/", inner) and not (is_code and " " in inner):
        return files.SOURCE.name, inner.replace("\\ ", " ")
    return (commands.SOURCE.name, inner) if is_code and not re.match(r"[$.]\S*\Z", inner) else None
