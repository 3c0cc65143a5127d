"""What a model may still be trusted with, once it has been shown words that the person didn't write.

Such words can steer it. So it may then ask only for addresses that it can't have made up, and send only words that
give nothing away.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from core.agent import framing
from core.agent.model import Json
from core.agent.tools import Outside
from core.agent.transcript import Transcript
from core.errors import Refusal
from core.text import words_in

MOST_FOLLOWED = 6  # which links are followed could itself spell something out, given enough of them
REMOVED = "(link removed)"
NOT_KEPT = "(Outside text, not kept.)"
_TAIL = r"""(?:[^\s<>"'`()\[\]]|\([^\s()]*+\)|\[[\w:]*+\])*+"""
_ADDRESS = rf"\b(?:https?://|www\.){_TAIL}"
_HOST = r"(?<![\w.@-])[\w-]++(?:\.[\w-]++)++"
_LINK = re.compile(rf"(?i){_ADDRESS}|{_HOST}(?<=[a-z]{{2}})(?=[/?]\S){_TAIL}")
_LINK_OR_HOST = re.compile(rf"(?i)(?:\bhttps?://|{_HOST}){_TAIL}")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*+)\]\(<?((?:[^\s()<>]|\([^\s()]*+\))++)>?\)")


@dataclass(frozen=True)
class Exposure:
    asked: str = ""  # the person's own words in this turn
    brought: str = ""  # what came with them: files, a quote, a forward, or what a watch saw
    past: Sequence[Json] = ()  # the conversation so far
    steps: Sequence[Json] = ()  # this turn's, as history would keep them
    readings: int = 0  # by tools, in this turn
    public: str = ""  # what those brought from the open web
    private: str = ""  # and from the person's own accounts

    def after(self, transcript: Transcript) -> "Exposure":
        public, private = transcript.readings(Outside.PUBLIC), transcript.readings(Outside.PRIVATE)
        steps, readings = _without_readings(transcript), len(public + private)
        return replace(self, steps=steps, readings=readings, public=" ".join(public), private=" ".join(private))

    @property
    def calls_read(self) -> list[Json]:
        """The name and arguments of each call that brought outside text, the latest last."""
        made = _answered([*self.past, *self.steps])
        return [call["function"] for call, result in made if result.startswith(NOT_KEPT)]

    @property
    def is_exposed(self) -> bool:
        """An earlier forward or file is still in the conversation, and an answer may carry on what a page said."""
        return self.is_in_view or bool(self._earlier("tool", NOT_KEPT))

    @property
    def is_in_view(self) -> bool:
        """Whether outside text itself is in the prompt."""
        return bool(self.readings or self.brought or framing.has_brought(self._earlier("user")))

    def are_own_words(self, text: str) -> bool:
        """Whether it has no word but those that the person has just used."""
        return set() < _words(text) <= _words(self.asked)

    def check_address(self, url: str) -> None:
        if not self.is_exposed:
            return
        linked = f"{self.brought} {self.public}" if self.readings < MOST_FOLLOWED else ""
        named = f"{self.asked} {self._earlier('user')} {self._earlier('tool', NOT_KEPT)}"
        if _plain(url) not in _addresses(f"{named} {linked}") and not self._is_like_one_before(url):
            raise Refusal(
                "After reading outside text, only an address that the person gave, or a link on a public page, "
                "may be used. If another is needed, ask them to send it."
            )

    def check_words(self, text: str) -> None:
        """For what is sent to a service that the install trusts, but the person didn't name."""
        if (self.readings or self.brought) and not _words(text) <= _words(f"{self.asked} {self.public}"):
            raise Refusal("After reading outside text, only the person's own words, or a public page's, may be sent.")

    def without_made_up_links(self, markdown: str) -> str:
        """A chat app may fetch a link by itself, to preview it."""
        if not self.readings:
            return markdown
        known = _addresses(f"{self.asked} {self.brought} {self._earlier('user')} {self.public} {self.private}")
        markdown = _MARKDOWN_LINK.sub(lambda link: link[0] if _plain(link[2]) in known else link[1], markdown)
        return _LINK.sub(lambda link: link[0] if _plain(link[0]) in known else REMOVED, markdown)

    def for_history(self, transcript: Transcript, answer: str) -> list[Json]:
        """The turn's steps without the outside text. The public links that the answer cites can be followed later."""
        public = _addresses(self.public)
        cited = " ".join(dict.fromkeys(link for link in _LINK.findall(answer) if _plain(link) in public))
        return _without_readings(transcript, cited)

    def _is_like_one_before(self, url: str) -> bool:
        """As for "and in Paris?": a site that was read before, with nothing new but what the person has just said."""
        calls = [call["arguments"] for call in self.calls_read]
        host = _plain(url).partition("/")[0]
        before = [one for one in _addresses(" ".join(calls)) if one.partition("/")[0] == host]
        return bool(before) and not self.readings and _words(_plain(url)) <= _words(" ".join([*before, self.asked]))

    def _earlier(self, role: str, opening: str = "") -> str:
        texts = (message["content"] for message in self.past if message["role"] == role)
        return " ".join(text for text in texts if text.startswith(opening))


def _without_readings(transcript: Transcript, note: str = "") -> list[Json]:
    stub = {"content": f"{NOT_KEPT} {note}".strip()}
    return [entry["message"] | stub if entry.get("outside") else entry["message"] for entry in transcript.entries]


def _answered(messages: Sequence[Json]) -> Iterator[tuple[Json, str]]:
    """Each call with its result. A turn that was halted leaves some without one."""
    waiting: list[Json] = []
    for message in messages:
        if message["role"] != "tool":
            waiting = list(message.get("tool_calls", ()))
        elif waiting:
            yield waiting.pop(0), message["content"]


def _addresses(text: str) -> set[str]:
    return {_plain(found) for found in _LINK_OR_HOST.findall(text)}


def _plain(url: str) -> str:
    """Without what differs between two spellings of one address, and the punctuation that follows it in prose."""
    host, slash, rest = re.sub(r"(?i)\Ahttps?://", "", url.strip()).partition("#")[0].partition("/")
    return (host.lower().removeprefix("www.") + slash + unquote(rest)).replace("\\", "").rstrip("/.,;:!?*_”’")


def _words(text: str) -> set[str]:
    return set(words_in(text))
