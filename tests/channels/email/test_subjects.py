"""A new mail's subject and text are one request."""

import pytest

from tests.harness.email_stand_in import composed, received


async def answer_to(far, subject, text):
    [answer] = await far.post(received(composed(text, Subject=subject)))
    return answer


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Remind me to buy flowers", "tomorrow at 5pm please"),
        ("Remind me to buy flowers", "Hi,\n\nTomorrow at 5pm. Roses if they have any.\n\nThanks,\nPat"),
        ("Remind me tomorrow to buy flowers", "at 5pm"),
        ("Remind me tomorrow", "at 5pm to buy flowers"),
        ("Remind me", "to buy flowers tomorrow at 5pm"),
        ("Remind me tomorrow at 5pm", "buy flowers"),
        ("Tomorrow at 5pm", "Please remind me to buy flowers"),
        ("Tomorrow", "remind me at 5pm to buy flowers"),
        ("Friday", "remind me tomorrow at 5pm to buy flowers"),
        ("buy flowers", "remind me tomorrow at 5pm"),
    ],
)
async def test_either_may_hold_the_time(far, subject, text):
    await answer_to(far, "gas", "remind me friday at 4 to pay gas")
    receipt = (await answer_to(far, subject, text)).text
    assert "Reminder set" in receipt
    assert "“buy flowers" in receipt
    assert "Tomorrow, Wed 13 Jan at 17:00" in receipt


@pytest.mark.parametrize(("subject", "text"), [("Flowers", "tomorrow at 5pm"), ("tomorrow at 5pm", "Flowers")])
async def test_with_no_words_of_asking_the_model_gets_both_and_nothing_is_moved(far, subject, text):
    await answer_to(far, "gas", "remind me friday at 4 to pay gas")
    assert "gas" not in (await answer_to(far, subject, text)).text
    assert f"Subject: {subject}\n{text}" in far.world.model.last[-1]["content"]


async def test_a_new_mail_can_still_answer_a_question(far):
    await answer_to(far, "gas", "remind me to pay gas")
    assert "“pay gas”" in (await answer_to(far, "answer", "tomorrow at 5pm")).text


async def test_the_subject_of_a_reply_is_not_acted_on_again(far):
    receipt = await answer_to(far, "Remind me to buy flowers", "tomorrow at 5pm")
    await far.answer(receipt, "tomorrow at 6pm")
    assert len(far.showing("Reminder set")) == 1
