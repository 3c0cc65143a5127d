"""What a shape gets to read."""

from dataclasses import dataclass

from core.agent.claims.requests import Request

ADVERBS = (
    r"(?:(?:just|now|also|already|all|both|still|(?!probably|likely|usually|possibly|typically|normally)\w+ly|then"
    r"|indeed|(?:gone|went|go) ahead and|(?:make|be) sure (?:to|i)"
    r"|made sure to|managed to|been able to|was able to|(?:taken|took) the liberty of) ){0,3}"
)


@dataclass(frozen=True, slots=True)
class Clause:
    text: str
    """Simplified, without its preamble ("okay, so"), and with "it" in place of whatever it quotes."""
    words: str
    """In full."""
    before: str
    """The clause before it in the sentence."""
    request: Request
    offered: bool
    """What it says of the future waits on the person: "tell me when and I'll set it"."""
    timed: bool
    """Its sentence names a time."""
