import re

import pytest

from bot.chat import door, lapsed
from core.people import admission
from tests.harness.world import GROUP, ONE, OWNER, STRANGER, TWO


@pytest.fixture
async def world(world):
    await world.with_owner()
    return world


async def invitation(world, role="", user=OWNER):
    return (await world.ask(f"/people invite {role}", user)).styled("code")[0]


async def join(world, role, user=STRANGER):
    await world.tell(await invitation(world, role), user)


def to(posts, user):
    return [post.text for post in posts if post.chat == user]


async def test_a_stranger_gets_one_line_and_no_model_call(world):
    await world.ask("remind me tomorrow to call the bank")
    posts = []
    for text in ("hello", "/tasks", "/people", "remind me in 1 minute to stretch"):
        posts += await world.tell(text, STRANGER)
    posts += await world.advance(minutes=5)
    assert to(posts, STRANGER) == [door.PRIVATE]
    assert len(to(posts, OWNER)) == 1
    assert await world.tell("@troth_bot hello", STRANGER, chat=GROUP) == []
    assert world.model.requests == []


async def test_a_flood_of_strangers_is_capped(world):
    for user in range(100, 140):
        world.telegram.say(user, "hello")
    await world.settle()
    assert len(world.telegram.showing("Someone I don't know")) == admission.STRANGERS_AN_HOUR
    assert "Welcome" in to(await world.tell(await invitation(world), 141), 141)[0]


async def test_the_owner_approves_a_request(world):
    await world.tell("hello", STRANGER)
    [request] = world.telegram.showing("Someone I don't know")
    assert "Welcome" in to(await world.tap(request, "Approve"), STRANGER)[0]
    assert (await world.ask("hello", STRANGER)).text == "Quite so."


@pytest.mark.parametrize("words", ["/people approve P99", "/people approve 99", "approve p99"])
async def test_approving_by_name_or_id(world, words):
    await world.tell("hello", STRANGER)
    assert "P99, asking to join (telegram 99)" in (await world.ask("who has access?", OWNER)).text
    assert to(await world.tell(words, OWNER), OWNER) == ["P99 is in, as a member."]


async def test_someone_turned_away_is_not_announced_again(world):
    await world.tell("hello", STRANGER)
    await world.tap(world.telegram.showing("Someone I don't know")[0], "Turn away")
    await world.advance(days=10)
    assert to(await world.tell("hello", STRANGER), OWNER) == []


@pytest.mark.parametrize(
    "spelling",
    [str, str.lower, "/start {}".format, "hi, my code is {}!".format, lambda code: f" {code.replace('-', '')} "],
)
async def test_an_invitation_works_once(world, spelling):
    code = await invitation(world)
    assert "as a member" in to(await world.tell(spelling(code), STRANGER), STRANGER)[0]
    assert to(await world.tell(code, 98), 98) == [door.BAD_CODE]


async def test_codes_expire(world):
    invite, owner = await invitation(world), await world.owner_code()
    await world.advance(minutes=61)
    assert to(await world.tell(owner, STRANGER), STRANGER) == [door.BAD_CODE]
    await world.advance(hours=23)
    assert to(await world.tell(invite, STRANGER), STRANGER) == [door.BAD_CODE]


async def test_after_five_wrong_guesses_even_the_right_code_fails_for_an_hour(world):
    code = await invitation(world)
    for digit in "23456":
        await world.tell(f"ABCDE-FGHJ{digit}", STRANGER)
    await world.restart()
    assert (await world.ask(code, STRANGER)).text == door.LOCKED_OUT
    await world.advance(hours=1)
    assert "Welcome" in to(await world.tell(code, STRANGER), STRANGER)[0]


async def test_an_invitation_can_be_taken_back_and_is_not_spent_in_a_group_or_on_a_member(world):
    card = await world.ask("invite someone", OWNER)
    [code] = card.styled("code")
    assert await world.tell(f"/start {code}", STRANGER, chat=GROUP) == []
    assert "in already" in (await world.ask(code, ONE)).text
    await world.tap(card, "Undo")
    assert card.text == "That invitation no longer works."
    assert to(await world.tell(code, STRANGER), STRANGER) == [door.BAD_CODE]


async def test_a_member_who_sends_the_owners_code_keeps_their_reminders(world):
    await world.ask("remind me at 3pm to stretch", OWNER)
    await world.ask("remind me at 4pm to call the bank", ONE)
    assert "as the owner" in (await world.ask(await world.owner_code(), ONE)).text
    await world.restart()
    assert sorted(re.findall(r"#(\d)", (await world.ask("/tasks", ONE)).text)) == ["1", "2"]
    assert [(post.chat, post.text) for post in await world.advance(days=1)] == [
        (OWNER, "⏰ stretch"),
        (ONE, "⏰ call the bank"),
    ]


@pytest.mark.parametrize("role", ["guest", "member", "contributor"])
async def test_only_admins_manage_people(world, role):
    await join(world, role)
    for words in ("/people", "/people invite", f"/people remove {ONE}", "/status"):
        refusal = "is for members." if role == "guest" else "Only the owner or an admin can do that."
        assert refusal in (await world.ask(words, STRANGER)).text


async def test_an_admin_manages_only_those_below(world):
    await join(world, "admin")
    assert "Only the owner" in (await world.ask("/people invite admin", STRANGER)).text
    assert "one owner" in (await world.ask(f"/people remove {OWNER}", STRANGER)).text
    assert "one owner" in (await world.ask("/people invite owner", OWNER)).text
    code = await invitation(world, user=STRANGER)
    assert (await world.ask("/people role P99 member", OWNER)).text == "P99 is now a member."
    assert to(await world.tell(code, 98), 98) == [door.BAD_CODE]


async def test_removal_asks_first_then_ends_everything_but_the_groups_reminders(world):
    await world.ask("hello")
    await world.ask("remind me at 3pm to call the bank")
    await world.ask("@troth_bot remind me at 4pm to order lunch", chat=GROUP)
    question = await world.ask("/people remove P11", OWNER)
    assert "bank" in (await world.ask("/tasks")).text
    await world.tap(question, "Remove")
    await world.restart()
    assert (await world.ask("hello")).text == door.PRIVATE  # although TROTH_TELEGRAM_ALLOW still lists them
    assert [(post.chat, post.text) for post in await world.advance(days=1)] == [(GROUP, "⏰ order lunch")]


async def test_dropping_an_id_from_the_list_ends_its_access(world):
    await world.ask("hello", TWO)
    await world.restart(TELEGRAM_ALLOW=str(ONE))
    assert (await world.ask("hello", TWO)).text == lapsed.NOTICE


async def test_private_matters_raised_in_a_group_are_answered_in_private(world):
    posts = await world.tell("/people invite", OWNER, chat=GROUP)
    assert to(posts, GROUP) == ["I've answered you in private."]
    assert "Invitation" in to(posts, OWNER)[0]
    await world.ask("remind me at 3pm to call the clinic")
    posts = await world.tell("/tasks", chat=GROUP)
    assert to(posts, GROUP) == ["This group has no reminders."]
    assert "clinic" in to(posts, ONE)[0]


async def test_a_guest_has_reminders_and_a_rate_limit_and_no_say_in_groups(world):
    await join(world, "guest")
    assert await world.tell("@troth_bot hello", STRANGER, chat=GROUP) == []
    assert "Reminder set" in (await world.ask("remind me tomorrow to call back", STRANGER)).text
    for _ in range(door.GUEST_MESSAGES + 5):
        world.telegram.say(STRANGER, "hello")
    await world.settle()
    assert len(world.model.requests) == door.GUEST_MESSAGES - 1
    assert len(world.telegram.showing(door.TOO_FAST)) == 1
    await world.advance(minutes=10)
    assert (await world.ask("hello", STRANGER)).text == "Quite so."
