"""What of a model turn belongs in history: the person's own words, and a reply that is the agent's own."""

from collections.abc import Sequence

from core.agent import framing
from core.agent.exposure import NOT_KEPT
from core.agent.model import Json
from core.recall.sources import TROTH


def lines(messages: Sequence[Json], *, had_files: bool) -> list[list[str]]:
    """Each as its speaker and text.

    A reply to a forward, a file or what a tool read would carry that text in. And the message that asks for a note
    would outlive the note, and be found even if that is private.
    """
    asked, *steps, answer = messages
    if any(call["function"]["name"] == "note" for step in steps for call in step.get("tool_calls", ())):
        return []
    words, reply = framing.written_in(asked["content"]), answer["content"]
    if words is None:
        return []
    has_read = any(step["role"] == "tool" and step["content"].startswith(NOT_KEPT) for step in steps)
    is_borrowed = had_files or has_read or framing.opens_with_forward(asked["content"])
    found = [["", words], [TROTH, "" if is_borrowed or reply == framing.NO_REPLY else reply]]
    return [line for line in found if line[1]]
