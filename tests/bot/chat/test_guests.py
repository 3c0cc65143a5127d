import pytest

from tests.harness.model import call
from tests.harness.stand_in import Upload
from tests.harness.whatsapp_stand_in import WhatsApp
from tests.harness.world import GROUP, ONE, OWNER, STRANGER, TWO


@pytest.fixture
async def shop(unstarted):
    """WhatsApp is open to guests, and staff are in a Telegram group."""
    far = await unstarted.add(WhatsApp)
    await unstarted.start()
    await unstarted.with_owner()
    await unstarted.ask("/agent new desk: You are the bakery's front desk.", OWNER)
    await unstarted.tap(await unstarted.ask("open WhatsApp to guests with desk", OWNER), "Open it")
    await unstarted.ask("/guests staff", OWNER, chat=GROUP)
    far.member = far.stranger
    return far


async def ask_for_a_person(shop):
    await shop.ask("talk to a person")
    return shop.world.telegram.posts[-1]


async def test_a_guest_talks_to_the_channels_agent_while_it_is_open(shop):
    world = shop.world
    assert (await shop.ask("when do you open?")).text == "Quite so."
    assert "front desk" in world.model.last[0]["content"]
    await world.tell("hello", STRANGER)
    assert [post.chat for post in world.telegram.showing("is private")] == [STRANGER]
    assert "Guests talk to that agent" in (await world.ask("/agent delete desk", OWNER)).text
    await world.ask("/guests close whatsapp", OWNER)
    assert "private" in (await shop.ask("hello?")).text


async def test_only_the_owner_opens_a_channel(shop):
    await shop.world.ask("hello")
    await shop.world.ask(f"/people role {ONE} admin", OWNER)
    assert "Only the owner" in (await shop.world.ask("/guests open telegram")).text
    assert "for admins" in (await shop.world.ask("/guests", TWO)).text


async def test_a_guest_reaches_nothing_of_the_members(shop):
    world = shop.world
    await world.ask("remind me in 1 hour to count the till")
    asked = ["/people", "/guests", "/agent", "/status", "/routines", "/usage", "/send email x", "/tasks", "/help"]
    asked += ["who has access", "list agents", f"remind P{ONE} in 1 hour to pay me", "brief me", "/tasks 1"]
    for text in asked:
        answer = (await shop.ask(text)).text
        assert not any(word in answer for word in ("till", f"P{OWNER}", "desk", "Reminder set")), text
    await shop.ask("hello")
    offered = {tool["function"]["name"] for tool in world.model.requests[-1]["tools"]}
    assert offered == {"set_reminder", "change_task", "delete_task", "list_tasks", "hand_over"}
    assert "till" not in str(world.model.requests)


async def test_guests_share_a_cap_that_spares_the_members(shop):
    world = shop.world
    await world.ask("/usage cap guests 100 tokens", OWNER)
    await shop.ask("hello")
    assert "can't chat any more today" in (await shop.ask("hello", "+15557770000")).text
    assert "Reminder set" in (await shop.ask("remind me in 1 hour to collect the cake")).text
    assert [post.chat for post in world.telegram.showing("guests' daily spending cap")] == [OWNER]
    assert (await world.ask("hello")).text == "Quite so."


async def test_a_guests_conversation_lasts_a_day(shop):
    await shop.ask("I like rye")
    await shop.world.jump(hours=23)
    await shop.ask("what do I like?")
    assert "rye" in str(shop.world.model.last)
    await shop.world.jump(hours=2)
    await shop.ask("and now?")
    assert "rye" not in str(shop.world.model.last)


async def test_an_order_number_is_not_taken_for_a_code(shop):
    assert (await shop.ask("ABC23-XYZ45")).text == "Quite so."


async def test_a_guest_who_stays_away_is_forgotten_unless_something_is_set(shop):
    await shop.ask("hello")
    await shop.ask("remind me in 200 days to order the cake", "+15557770000")
    await shop.world.jump(days=91)
    listed = (await shop.world.ask("/guests", OWNER)).text
    assert (shop.member in listed, "+15557770000" in listed) == (False, True)


async def test_staff_take_over_and_the_agent_is_silent_until_they_release(shop):
    world = shop.world
    await shop.ask("my cake was *wrong*")
    card = await ask_for_a_person(shop)
    assert (card.chat, "my cake was *wrong*" in card.text) == (GROUP, True)
    await world.restart()
    assert await shop.tell("remind me why I pay you at 5pm") == []
    relayed = world.telegram.posts[-1]
    assert "remind me why I pay you at 5pm" in relayed.text
    for text in ("1", "cancel that order? Of course."):
        await world.ask(text, TWO, chat=GROUP, reply_to=relayed)
        assert shop.seen[-1].text == f"*Staff:* {text}"
    assert len(world.model.requests) == 1
    await world.tap(card, "Release", TWO)
    assert "assistant again" in shop.seen[-1].text
    assert (await shop.ask("thanks")).text == "Quite so."
    assert "nothing was sent" in (await world.ask("one more", TWO, chat=GROUP, reply_to=relayed)).text


async def test_what_staff_say_among_themselves_stays_there(shop):
    await ask_for_a_person(shop)
    before = len(shop.seen)
    await shop.world.tell("@troth_bot what a difficult customer", TWO, chat=GROUP)
    assert shop.seen[before:] == []


@pytest.mark.parametrize("text", ["Can I speak to a human please?", "I want to talk to someone", "human", "/staff"])
async def test_ways_to_ask_for_a_person(shop, text):
    assert "asked a person" in (await shop.ask(text)).text


async def test_the_model_can_hand_over_and_then_says_no_more(shop):
    shop.world.model.script.append(call("hand_over"))
    assert "asked a person" in (await shop.ask("quiero hablar con una persona")).text
    assert shop.world.telegram.showing("quiero hablar")


async def test_without_a_staff_chat_the_owner_answers_by_command(shop):
    world = shop.world
    await world.ask("/guests staff off", OWNER)
    assert (await ask_for_a_person(shop)).chat == OWNER
    await world.ask(f"/guests reply {shop.member[:2]} {shop.member[2:5]}-{shop.member[5:]} 9 it is", OWNER)
    assert shop.seen[-1].text == "*Staff:* 9 it is"
    await shop.ask("back to the assistant")
    assert "gone back" in world.telegram.posts[-1].text


async def test_a_guests_file_reaches_staff(shop):
    await ask_for_a_person(shop)
    await shop.tell("see this", file=Upload("receipt.pdf", "application/pdf", b"%PDF-1.4 receipt"))
    assert shop.world.telegram.posts[-1].file.data == b"%PDF-1.4 receipt"


@pytest.mark.parametrize(
    "form", ["/guests remind {} {}", "@troth_bot remind {} {}", "@troth_bot remind guest {} {}", "reply"]
)
async def test_staff_set_an_appointment_reminder(shop, form):
    world, request = shop.world, "today at 15:00 your fitting is at 16:00"
    card = await ask_for_a_person(shop)
    if form == "reply":
        await world.tell(f"remind them {request}", ONE, chat=GROUP, reply_to=card)
    else:
        await world.tell(form.format(shop.member, request), ONE, chat=GROUP)
    assert world.telegram.showing("Reminder set")
    await world.jump(hours=5)
    [reminder] = shop.showing("⏰ your fitting is at 16:00")
    await shop.tap(reminder, "Done")
    assert "marked" in world.telegram.posts[-1].text


async def test_a_member_outside_the_staff_chat_cannot_write_to_a_guest(shop):
    await shop.ask("hello")
    await shop.world.tell(f"remind guest {shop.member} in 1 minute to pay", TWO)
    await shop.world.advance(minutes=2)
    assert not shop.showing("pay")


async def test_start_as_a_first_message_is_answered(shop):
    assert "You'll hear from me" in (await shop.ask("Start")).text


async def test_ways_to_ask_for_a_person_need_no_model(shop):
    world = shop.world
    for words in [
        "talk to a person about my refund",
        "I need a real human!!",
        "Is there a human I can talk to?",
        "This isn't helping. Let me talk to a human.",
        "Can I speak to customer service please? My cake never came.",
    ]:
        assert "asked a person" in (await shop.ask(words)).text
        await world.tell("/guests release", ONE, chat=GROUP)
    assert world.model.requests == []
    for words in ["I don't want to talk to a person", "is there a person on the cake?", "I need a human figure on it"]:
        assert (await shop.ask(words)).text == "Quite so."
    assert "No guest is with staff" in (await world.ask("/guests release", ONE, chat=GROUP)).text


async def test_staff_can_follow_the_usage_and_type_a_number_their_own_way(shop):
    world = shop.world
    await ask_for_a_person(shop)
    await shop.ask("human", "+15557770000")
    for number in ["15551230099", "001 555 123 0099", "+1 (555) 123.0099"]:
        await world.tell(f"/guests reply {number}: 5 minutes", ONE, chat=GROUP)
    assert [seen.to for seen in shop.showing("5 minutes")] == [shop.member] * 3
    assert len((await world.ask("/guests release", ONE, chat=GROUP)).buttons) == 2
    example = (await world.ask("/guests help", ONE, chat=GROUP)).text.splitlines()[-1].removeprefix("• ")
    await world.tell(example.replace("NAME", shop.member), ONE, chat=GROUP)
    assert world.telegram.showing("Reminder set: “your appointment is at 11”\nMon 18 Jan at 09:00")


async def test_a_guest_is_pointed_to_a_person_when_a_claim_is_withheld(shop):
    shop.world.model.otherwise = "I've booked you in for Tuesday at 3."
    assert "talk to a person" in (await shop.ask("can i book tuesday at 3")).text
