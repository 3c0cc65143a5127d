import io
import json
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.when import account, run
from tests.core.local.stand_ins import gguf

__all__ = ["gguf"]

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2027, 3, 3, 10, 15, tzinfo=LONDON)


@pytest.fixture
def jsonl(monkeypatch, capsys):
    def feed(*lines, plan_model=None):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\n".join(lines))))
        status = run(None, True, LONDON, plan_model)
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return feed


def case(text, **more):
    return json.dumps({"id": "a", "text": text, "now": "2027-03-03T10:15:00", "tz": "Asia/Tokyo", **more}).encode()


@pytest.mark.parametrize(
    ("text", "kind", "times", "title"),
    [
        ("remind me at 5 to go", "once", ["03T17"], "go"),
        ("remind me daily at 5 to go", "recurring", ["03T17", "04T17", "05T17", "06T17", "07T17"], "go"),
        ("remind me at 7pm to eat and at 5pm to cook", "recurring", ["03T17", "03T19"], "eat; cook"),
        ("remind me on 04/05 to go", "ask", [], "go"),
        ("it rained at 5", "none", [], ""),
    ],
)
def test_a_line_gets_its_kind_next_firings_and_title(jsonl, text, kind, times, title):
    upcoming = [f"2027-03-{time}:00:00+09:00" for time in times]
    assert jsonl(case(text)) == (0, [{"id": "a", "kind": kind, "next": upcoming, "title": title}], "")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{oops", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b"[1]", '"text"'),
        (case("hi", tz="Mars/Olympus"), '"tz"'),
        (case("hi", tz=5), '"tz"'),
        (case("hi", now="noon"), '"now"'),
        (case("hi", now="9999-12-31T00:00"), '"now"'),
    ],
)
def test_a_bad_line_is_named_and_the_rest_go_on(jsonl, line, cause):
    status, replies, errors = jsonl(case("hi"), b"", line, case("hi"))
    assert (status, len(replies)) == (1, 2)
    assert "line 3" in errors
    assert cause in errors


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("remind me Friday at 3 to go", "Reminder: go\nWhen: Fri 5 Mar at 15:00 (Europe/London)"),
        ("every day at 7 brief me", "Task: brief me\nRepeats: every day at 07:00\nWhen: tomorrow, Thu 4 Mar"),
        ("remind me on 04/05 to go", "Reading 2 of 2:\n  When: Tue 4 May"),
        ("remind me to go", "Troth would ask: When should I remind you?"),
        ("remind me when it rains", "can't explain"),
        ("in 2 hours", "When: today, Wed 3 Mar at 12:15"),
        ("hello", "isn't a scheduling request"),
    ],
)
def test_the_account_of_a_phrase(text, words):
    assert words in account(text, NOW)


def test_a_phrase_is_read_from_the_present(capsys):
    assert run("remind me in 2 hours to go", False, LONDON) == 0
    assert capsys.readouterr().out.startswith("Reminder: go\nWhen: to")


@pytest.mark.parametrize(("text", "jsonl"), [(None, False), ("at 5", True)])
def test_it_takes_a_phrase_or_lines_but_not_both(text, jsonl, capsys):
    assert run(text, jsonl, LONDON) == 2
    assert "either a phrase or --jsonl" in capsys.readouterr().err


SATURDAY_AT_3 = '{"repeats": false, "duration": [], "days": ["Saturday"], "times": ["3pm"]}'


def test_only_what_the_grammar_leaves_unclear_goes_to_the_plan_model(jsonl, gguf):
    texts = [
        "remind me on bin day, Saturday, at 3pm to go",
        "remind me Saturday at 3pm to go",
        "remind me when it rains",
    ]
    status, replies, _ = jsonl(*map(case, texts), plan_model=str(gguf(SATURDAY_AT_3)))
    once = {"id": "a", "kind": "once", "next": ["2027-03-06T15:00:00+09:00"], "title": "go"}
    assert (status, replies[:2], replies[2]["kind"]) == (0, [once | {"proposed": True}, once], "ask")


def test_a_proposal_is_shown_as_one(gguf, capsys):
    assert run("remind me on bin day, Saturday, at 3pm to go", False, LONDON, str(gguf(SATURDAY_AT_3))) == 0
    assert "ask you to confirm:\nReminder: go\nWhen: " in capsys.readouterr().out


def test_a_plan_model_that_is_not_there_is_explained(gguf, tmp_path, capsys):
    assert run("remind me at 3 to go", False, LONDON, str(tmp_path / "missing.gguf")) == 1
    assert "The plan model wasn't found" in capsys.readouterr().err
