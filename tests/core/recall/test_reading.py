import random
from datetime import date, timedelta

import pytest

from core.agent.exposure import NOT_KEPT
from core.recall import periods, spelling, spoken, words

TODAY = date(2027, 3, 17)  # a Wednesday


@pytest.mark.parametrize(
    ("question", "first", "last"),
    [
        ("the boiler yesterday", "2027-03-16", "2027-03-16"),
        ("the day before yesterday", "2027-03-15", "2027-03-15"),
        ("this morning", "2027-03-17", "2027-03-17"),
        ("last Wednesday", "2027-03-10", "2027-03-10"),
        ("on monday", "2027-03-15", "2027-03-15"),
        ("last week", "2027-03-08", "2027-03-14"),
        ("in the last week", "2027-03-10", "2027-03-17"),
        ("last weekend", "2027-03-13", "2027-03-14"),
        ("past 3 days", "2027-03-14", "2027-03-17"),
        ("a couple of weeks ago", "2027-03-01", "2027-03-07"),
        ("two months ago", "2027-01-01", "2027-01-31"),
        ("last March", "2026-03-01", "2026-03-31"),
        ("last Feb", "2027-02-01", "2027-02-28"),
        ("in May", "2026-05-01", "2026-05-31"),
        ("June last year", "2026-06-01", "2026-06-30"),
        ("the last week of August 2023", "2023-08-01", "2023-08-31"),
        ("the 3rd of June, 2024", "2024-06-03", "2024-06-03"),
        ("Oct. 13,2023", "2023-10-13", "2023-10-13"),
        ("29 February", "2024-02-29", "2024-02-29"),
        ("2025-12-24", "2025-12-24", "2025-12-24"),
        ("last winter", "2026-12-01", "2027-02-28"),
        ("LAST WİNTER", "2026-12-01", "2027-02-28"),
        ("summer 2023", "2023-06-01", "2023-08-31"),
        ("in 2025", "2025-01-01", "2025-12-31"),
        ("before 2025", "0001-01-01", "2024-12-31"),
        ("since January", "2027-01-01", "9999-12-30"),
        ("the week before 9 June 2023", "2023-06-09", "2023-06-09"),
    ],
)
def test_periods(question, first, last):
    start, end = periods.find(question, TODAY).spans[0]
    assert (str(start), str(end - timedelta(1))) == (first, last)


@pytest.mark.parametrize(
    "question", ["what may April want", "the march", "code 2019", "a spring in the bed", "2025-13-01"]
)
def test_no_period(question):
    assert periods.find(question, TODAY) is None


def test_any_run_of_time_words_is_read_without_a_fault():
    chance = random.Random(3)
    parts = "last this in of since before 0 31 999 1900 2099 feb may friday year years days ago few winter the".split()  # noqa: SIM905
    for _ in range(1_000):
        period = periods.find(" ".join(chance.choices(parts, k=4)), TODAY)
        assert period is None or all(start < end for start, end in period.spans)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mum's_PIN: 12-34", "mum s pin 12 34"),
        ("Café STRASSE Straße ﬁne co\u00adoperate", "cafe strasse strasse fine cooperate"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("去东京ok", "去 东 京 去东 东京 ok"),
    ],
)
def test_words(text, expected):
    assert words.split(text) == expected.split()


def test_near_spellings():
    known = ["boiler", "cake", "lake", "house", "horse", "penicillin", "12345"]
    asked = ["bolier", "hose", "bake", "penisilin", "12346"]
    assert [spelling.near(word, known) for word in asked] == [["boiler"], ["house", "horse"], [], ["penicillin"], []]


def test_an_excerpt_is_where_the_words_are():
    text = f"The key. {'Filler words here. ' * 40}The spare key is under the pot. {'More filler. ' * 40}"
    excerpt = words.excerpt(text, frozenset({"spare", "key"}), 80)
    assert "spare key is under the pot" in excerpt
    assert (excerpt[0], excerpt[-1], len(excerpt) <= 82) == ("…", "…", True)


@pytest.mark.parametrize(
    ("said", "steps", "had_files", "kept"),
    [
        ("Hi [there]\nyou", [], False, ["Hi [there]\nyou", "Reply"]),
        ("In reply to:\n> theirs\n> mine, quoting", [], False, ["> mine, quoting", "Reply"]),
        ("Forwarded:\n> theirs\nsee this", [], False, ["see this"]),
        ("Forwarded:\n> theirs\n> too", [], False, []),
        ("Forwarded:\n> theirs", [], False, []),
        ("Forwarded:\n> ", [], False, []),
        ("In reply to:\n> one\nSubject: Fwd\nForwarded:\n> theirs", [], False, []),
        ("read it", [], True, ["read it"]),
        ("news?", [{"role": "tool", "content": NOT_KEPT}], False, ["news?"]),
    ],
)
def test_only_their_own_words_are_history(said, steps, had_files, kept):
    messages = [{"content": f"[Tuesday 2027-01-12 10:00 UTC]\n{said}"}, *steps, {"content": "Reply"}]
    assert [text for _, text in spoken.lines(messages, had_files=had_files)] == kept
