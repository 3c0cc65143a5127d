"""Declared HTTP calls, against a real server."""

import json
import random
from urllib.parse import quote, unquote

import pytest
from aiohttp import web

from core.agent.exposure import Exposure
from core.agent.framing import fenced
from core.errors import Refusal
from core.outside.fetcher import Fetcher
from core.skills import answers, egress, reading, requests
from core.skills.answers import CallError
from tests.harness.site import serve_site

SECRETS = {"key": 's3c/r"et+é'}
MANIFEST = """
name = "a"
summary = "b"
secrets.key = "d"
http = { url = "URL/v1/", query.key = "{secrets.key}" }

[tools.post]
effect = "action"
description = "d"
method = "POST"
path = "/things/{id}/notes"
query = { q = "about {q}", tag = "{tags}" }
body = { note = { text = "{text}", fixed = [1, "{count}"] }, graph = "{ viewer { id } }" }
items = "found.0"
keep = ["name", "price.amount"]

[tools.post.parameters]
id = {}
q.required = false
text.required = false
tags = { type = "list", required = false }
count = { type = "integer", required = false }
size = { choices = ["small", "large"], required = false }
"""


class Pages(dict):
    def get(self, *_):
        return self["any"]


@pytest.fixture
async def far():
    async with serve_site() as site:

        async def allowed():
            return [site.host]

        async def take(request):
            site.bodies.append(await request.json())
            return web.json_response({"found": [{"name": request.raw_path, "price": {"amount": 2}, "bulk": "x"}]})

        async def post(**arguments):
            return await requests.call(fetcher, manifest, manifest.tools["post"], arguments, SECRETS)

        fetcher, manifest = Fetcher(allowed), reading.read(MANIFEST.replace("URL", site.url))
        site.pages, site.bodies, site.post = Pages(any=take), [], post
        yield site
        await fetcher.close()


async def test_arguments_keep_their_types_and_what_is_missing_is_left_out(far):
    answer = await far.post(id=7, tags=["a", "b"], count="3", size="small", text=None)
    assert far.bodies == [{"note": {"fixed": [1, 3]}, "graph": "{ viewer { id } }", "size": "small"}]
    assert json.loads(answer.text) == {"name": "/v1/things/7/notes?tag=a&tag=b&key=[secret]", "price.amount": 2}


async def test_no_argument_leaves_its_slot(far):
    pieces = [*"/\\?#&=@:;+% \"'é", "\r\n", "%2F", "%2e%2e", "..x", "//evil.example", "{secrets.key}", "&key=1", "{q}"]
    chance = random.Random(1)
    for _ in range(100):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 5)))
        line = text.replace("\n", "")  # which the route of this site would not match
        await far.post(id=line, q=text, text=text)
        request = far.requests[-1]
        assert [unquote(one) for one in request.raw_path.partition("?")[0].split("/")] == [
            "",
            "v1",
            "things",
            line,
            "notes",
        ]
        assert list(request.query.items()) == [("q", f"about {text}"), ("key", SECRETS["key"])]
        assert far.bodies[-1]["note"]["text"] == text
        assert request.headers.keys() == far.requests[0].headers.keys()


async def test_arguments_that_do_not_fit_are_refused_unsent(far):
    for arguments, problem in [
        ({}, "'id' is a required property"),
        ({"id": "1", "count": "many", "size": "huge"}, "count: 'many' is not of type 'integer'; size: 'huge' is not"),
        ({"id": "1", "secrets.key": "mine"}, "'secrets.key' was unexpected"),
        *[({"id": one}, "step out of its place") for one in ("", ".", "..", "../admin", "a\\..\\b", "..;")],
    ]:
        with pytest.raises(Refusal, match=problem):
            await far.post(**arguments)
    assert far.requests == []


async def test_only_a_refusal_shows_that_nothing_happened(far):
    for page, may_have_happened in [(404, False), (429, False), (500, True), ("x" * 3_000_000, True)]:
        far.pages["any"] = page
        with pytest.raises(CallError) as caught:
            await far.post(id="1")
        assert caught.value.may_have_happened is may_have_happened


def test_a_secret_is_struck_in_any_spelling():
    tool, key = reading.read(MANIFEST.replace("URL", "https://example.org")).tools["post"], SECRETS["key"]
    for echo in (key, quote(key), json.dumps(key), json.dumps([key]).replace("/", "\\/"), json.dumps(json.dumps(key))):
        assert answers.of(tool, echo, [key]).text.strip('\\["]') == "secret"


@pytest.mark.parametrize(
    ("arguments", "is_sent"),
    [
        ({"q": "Apples", "count": 10, "size": "large"}, True),
        ({"id": "own-17"}, True),
        ({"q": "oncologist"}, False),
        ({"tags": [{"oncologist": 1}]}, False),
        ({"count": 4711}, False),
        ({"q": "https://apples.own/17"}, False),
    ],
)
def test_after_outside_text_a_skill_gets_only_the_persons_words_or_its_own(arguments, is_sent):
    manifest = reading.read(MANIFEST.replace("URL", "https://example.org"))
    mail = fenced("data", "read_mail", fenced("data", "a__post", "oncologist 4711"))
    exposure = Exposure("find apples https", readings=2, private=f"{mail} {fenced('data', 'a__post', 'own-17')}")
    try:
        egress.check(exposure, manifest, manifest.tools["post"], arguments)
    except Refusal:
        assert not is_sent
    else:
        assert is_sent
