"""A request for a watch, and then what its source gives. A blank line parts them. No source is read."""

import contextlib
import json
from dataclasses import asdict, replace

from core.errors import Refusal
from core.watch import conditions, jsonpaths, numbers, phrases, questions, sources, spans, webhook, words
from core.watch.spec import Reading, Spec, Test
from tests.fuzz.inputs import as_text

LONGEST = 8_000
SOURCE = ["core/watch/*.py"]
EXAMPLES = ["tests/core/watch/*.py"]
_JSON = '{"data": [{"id": 1, "price": "1.234,50 €", "tags": ["new", null]}, {"id": 2, "price": 99.5}], "ok": true}'
STARTS = [
    f"tell me when $.data[?@.id == 1].price at https://shop.example/api drops below €1,500 for 2 days\n\n{_JSON}",
    f"tell me when $..tags[*] at https://shop.example/api has new items about “new” or old\n\n{_JSON}",
    f"ping me when data.1.price of my webhook is 99.5, then summarise it\n\n{_JSON}",
    "watch ~/build.log every 5 minutes until it matches /BUILD (OK|FAIL)/i\n\nstep 1\nBuild ok",
    "let me know if `df -h /` goes above 90% until Friday at 5pm\n\n/dev/sda1 1.2G 93% /",
    "does shop.example.com say 'in stock' yet?\n\nNow In  Stock",
    "tell me when my backup task fails\n\n",
]
FOUND = ["let me know if `df ⟦¶⟧` goes above 90%", "is it ⟦?⟧ up", "watch ⟦!⟧ a.com"]


def check(data):
    request, _, body = as_text(data).partition("\n\n")
    phrases.is_request(request)
    questions.awaits_something(request)
    assert all(one.written in body and one.amount.is_finite() for one in numbers.find(body))
    with contextlib.suppress(Refusal):
        assert spans.require(request) >= 0
    with contextlib.suppress(Refusal):
        jsonpaths.reading(json.loads(_JSON), jsonpaths.tidy(request))
    if wish := phrases.read(request, command=True) or questions.wish_in(request):
        assert all("§" in request or "§" not in one for one in (wish.spec.value, wish.spec.part, wish.prompt))
        assert all("¶" in request or "¶" not in one for one in (wish.spec.value, wish.spec.part, wish.prompt))
        with contextlib.suppress(Refusal):
            _check_spec(_vetted(wish.spec), body)


def _vetted(spec):
    return sources.named(spec.source).check(conditions.check(spec))


def _check_spec(spec, body):
    assert Spec(**json.loads(json.dumps(asdict(spec)))) == spec
    assert words.condition(spec, sources.named(spec.source).label(spec))
    reading = Reading(body)
    if spec.part and spec.source != "file_stat":
        spec = replace(spec, part=jsonpaths.tidy(spec.part))
        reading = jsonpaths.reading(jsonpaths.parse(body.encode()), spec.part, as_items=spec.test == Test.NEW_ITEM)
    spec = conditions.with_direction(spec, reading)
    webhook._observe(spec, body.encode(), "push")
    sight = conditions.observe(spec, reading)
    assert len(sight.shown) <= conditions.LONGEST_SHOWN
    seen, _ = conditions.advance(spec, None, sight)
    stored = conditions.seen_from(json.loads(json.dumps(asdict(seen))))
    assert conditions.advance(spec, stored, sight) == (seen, None), "the same reading is news twice"
