"""The checker must be able to fail."""

from datetime import timedelta

import pytest

from tests.campaign import checker, crowd
from tests.campaign.checker import DISORDERED, DUPLICATED, EARLY, LOST, REPEATED, STRAY
from tests.campaign.clock import START
from tests.campaign.record import SET, Conversation, Cut, Line, Message, Record

NOTED, REPLY, NEXT_NOTED = "Note 1 kept: “item00001”", "Quite so, item00001 (answer 1).", "Note 2 kept: “item00002”"
RECEIPT, REMINDER = "Reminder set: “item00003”\nToday, Tue 12 Jan at 10:04 (UTC)", "⏰ item00003"
SORRY = "I can't chat because the model is having trouble."
ALL_IS_WELL = [NOTED, REPLY, NEXT_NOTED, RECEIPT, REMINDER]


def messages(*, every=None):
    made = [crowd.ask_for_a_note("item00001", None), crowd.note("item00002", None), Message("item00003", "", (SET,))]
    made[-1].every = every
    for message in made:
        message.was_handed_over = True
    return made


def verdict_on(texts, written=None, **faults):
    """The first line comes at 0 seconds and at 10:00, the next at 1 and at 10:01, and so on."""
    lines = [Line(text, number, START + timedelta(minutes=number)) for number, text in enumerate(texts)]
    record = Record([Conversation("telegram", "11", written or messages(), lines)], **faults)
    return checker.check(record, by=START + timedelta(minutes=max(len(lines) - 1, 4)))


def breaches(*arguments, **options):
    return [kind for kind, _, _ in verdict_on(*arguments, **options).breaches]


def test_a_record_that_keeps_every_promise_passes():
    assert verdict_on(ALL_IS_WELL) == checker.Verdict()


@pytest.mark.parametrize(
    ("texts", "breach"),
    [
        ([NOTED, NEXT_NOTED, RECEIPT, "⚠️ Messages on slack were held up", REMINDER], LOST),
        ([NOTED, REPLY, NEXT_NOTED, RECEIPT], LOST),
        ([NOTED, REPLY, "Note 1 kept: “item00002”", RECEIPT, REMINDER], LOST),
        ([NOTED, "Note 2 kept: “item00001”", REPLY, NEXT_NOTED, RECEIPT, REMINDER], REPEATED),
        ([NOTED, REPLY, "Note 3 kept: “item00002”", RECEIPT, REMINDER], REPEATED),
        ([NOTED, REPLY, REPLY.replace("answer 1", "answer 2"), NEXT_NOTED, RECEIPT, REMINDER], REPEATED),
        ([NOTED, REPLY, NEXT_NOTED, RECEIPT, "Already set: “item00003”", REMINDER], REPEATED),
        ([NOTED, NEXT_NOTED, REPLY, RECEIPT, REMINDER], DISORDERED),
        ([REPLY, NOTED, NEXT_NOTED, RECEIPT, REMINDER], DISORDERED),
        ([NOTED, REPLY, NEXT_NOTED, RECEIPT.replace("10:04", "10:04:01"), REMINDER], EARLY),
        ([NOTED, REPLY, NOTED, NEXT_NOTED, RECEIPT, REMINDER], DUPLICATED),
        ([*ALL_IS_WELL, SORRY], DUPLICATED),
        ([*ALL_IS_WELL, "Something went wrong"], STRAY),
    ],
)
def test_a_breach_is_found_whatever_was_killed(texts, breach):
    assert breaches(texts, cuts=[Cut("a kill", 0)]) == [breach]


@pytest.mark.parametrize("again", range(len(ALL_IS_WELL)))
def test_a_duplicate_is_counted_if_its_send_was_cut_and_is_otherwise_a_breach(again):
    texts = [*ALL_IS_WELL[: again + 1], *ALL_IS_WELL[again:]]
    in_flight = Cut("a kill", again + 0.1, again + 0.2)
    assert verdict_on(texts, cuts=[in_flight]) == checker.Verdict(duplicates={("telegram", "a kill"): 1})
    others = [Cut("before", again - 0.2, again - 0.1), Cut("after", again + 1.1), Cut("elsewhere", 0, channel="slack")]
    assert breaches(texts, cuts=others) == [DUPLICATED]


def test_an_apology_answers_only_a_message_that_the_model_failed_on():
    texts, written = [NOTED, SORRY, *ALL_IS_WELL[2:]], messages()
    assert LOST in breaches(texts, written)
    written[0].model_failed = True
    assert breaches(texts, written) == []


def test_only_a_message_that_was_not_handed_over_may_be_overtaken():
    written = messages()
    written[1].was_handed_over = False
    assert verdict_on([NOTED, REPLY, RECEIPT, NEXT_NOTED, REMINDER], written) == checker.Verdict(overtaken=1)
    assert breaches([NOTED, NEXT_NOTED, REPLY, RECEIPT, REMINDER], written) == [DISORDERED]


def test_a_repeat_comes_once_for_each_time_or_once_for_those_that_were_missed():
    aside, late = "Make this a recurring task?", f"{REMINDER}\n\nLate: this was due at 10:06, and once more since."
    written = messages(every=timedelta(minutes=2))
    assert breaches([*ALL_IS_WELL, aside, REMINDER], written) == []
    assert breaches([*ALL_IS_WELL, aside, aside, aside, late], written) == []
    assert breaches([*ALL_IS_WELL, aside, aside], written) == [LOST]
    assert breaches([*ALL_IS_WELL, REMINDER], written) == [DUPLICATED]
    assert breaches([*ALL_IS_WELL, aside, REMINDER, aside, late], written) == [DUPLICATED]


def test_a_repeat_that_was_sent_again_may_show_only_in_the_count_of_later_ones():
    texts = [*ALL_IS_WELL, "Make this a recurring task?", REMINDER, REMINDER]
    verdict = verdict_on(texts, messages(every=timedelta(minutes=2)), cuts=[Cut("a kill", 4.1, 4.2)])
    assert verdict == checker.Verdict(duplicates={("telegram", "a kill"): 1})


def test_a_reminder_is_not_early_if_the_clock_had_reached_its_time_before_it_was_put_back():
    texts = [NOTED, REPLY, NEXT_NOTED, RECEIPT.replace("10:04", "11:00"), REMINDER]
    assert breaches(texts, set_backs=[(3.5, START + timedelta(hours=1))]) == []
