"""Free text, from a person, a page or a model, through each set of rules that reads it."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from core.agent import claims
from core.agent.answers import json_in
from core.agent.exposure import Exposure
from core.attachments import html
from core.errors import Refusal
from core.learning import digests, lines, stated
from core.learning.wording import Relation
from core.memory import reading, spellings, starters
from core.redaction import without_secrets
from tests.fuzz.inputs import as_text

LONGEST = 8_000
SOURCE = ["core/agent/claims/**/*.py", "core/learning/stated/*.py", "core/memory/reading/*.py", "core/redaction.py"]
EXAMPLES = ["tests/core/agent/test_claims*.py", "tests/core/learning/**/*.py", "tests/core/test_redaction.py"]
STARTS = [
    "I've set a reminder for Friday at 3pm. See [the page](https://example.org/a?b=c), or www.example.org/d!",
    "I'm allergic to nuts, but my son isn't. I was born on 3 May 1990, and I love green tea until Friday.",
    '<ul><li>My password is "hunter2", <a href="x">card 4111 1111 1111 1111</a></ul> {"found": true}',
]
FOUND = []
_NOW = datetime(2027, 1, 12, 10, tzinfo=UTC).astimezone(ZoneInfo("Europe/Berlin"))
_FIELDS = [*starters.FIELDS["personal"], *starters.FIELDS["clinic"][2:]]


def check(data):
    text = as_text(data)
    without_secrets(text)
    json_in(text)
    html.to_text(text).encode()
    claims.check(text, [], _NOW, asked=text[:200])
    Exposure(readings=1).without_made_up_links(text)
    assert len(digests.of_words(text)) <= digests.LONGEST
    for statement in stated.read(text, _NOW):
        assert lines.relation(statement.text, statement.text) is Relation.SAME
        assert statement.expires is None or statement.expires > _NOW
    reading.is_emergency(text)
    for field in reading.mentions(_FIELDS, text)[:2]:
        try:
            value = reading.value_of(field, " ".join(text.split()[-3:]))
        except Refusal:
            continue
        assert reading.value_of(field, value) == value
        assert (reading.evidence(field, value, text, text) or "") in text
        assert len(value) < 4 or spellings.of([value]).fullmatch(value)
