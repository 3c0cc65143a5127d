"""The rights and the editor, typed as people type."""

import pytest

from bot.chat.memory import editor_lines, rewording
from core.memory.fields import Field, Schema, Type
from tests.harness.forensics import all_that_can_be_recovered
from tests.harness.memory import declare, state
from tests.harness.world import GROUP, ONE, OWNER

ASKED = {
    "what do you remember about me": [
        "What do u know abt me??",
        "wat do you remeber about me",
        "Hi, could you please tell me what you remember about me? Thanks",
        "which of my details have you saved?",
        "how long do you keep my data?",
        "are you storing my personal information",
    ],
    "how do you know that": ["wait, how do u know that", "when did I tell you that?"],
    "who has seen my data": ["has anyone looked at my data", "who can see my information?"],
    "download a copy": ["send me everything you have on me", "download my data 🙏", "subject access request"],
    "erase everything": ["I want my data deleted", "erase evrything", "delete my account", "right to be forgotten"],
    "stop remembering things about me": ["I withdraw my consent.", "I don’t want you to keep my details anymore"],
    "start remembering again": ["turn memory back on", "you can store my data again"],
    "delete my Home City from your memory": ["stop remembering my Home City", "pls remove my Home City thx"],
    "forget my city": ["I want you to forget my city"],
    None: [
        "don't erase everything",
        "I forgot my home city",
        "don't remember my insurer",
        "what do you know about Lyon?",
        "should I delete my account on that site?",
        "who can see my calendar?",
        "send me everything you have on Lyon",
    ],
}


@pytest.mark.parametrize(("plain", "typed"), [(plain, one) for plain, typed in ASKED.items() for one in typed])
def test_a_right_is_known_however_it_is_put(plain, typed):
    assert rewording.plainly(typed) == plain


async def test_rights_in_other_words_need_no_model(world, known):
    before = len(world.model.requests)
    for typed, answer in [
        ("what do u know abt me 🙂", "Home city: Lyon"),
        ("please correct my home city, it's Braga", "Corrected. Home city: Braga"),
        ("My home city is wrong, it should be St. John's!", "Corrected. Home city: St. John's"),
        ("correct my home city", "What should Home city be?"),
        ("Faro", "Corrected. Home city: Faro"),
        ("I withdraw my consent", "Paused."),
        ("resume", "Remembering is on again."),
        ("I want my data deleted", "Erase everything?"),
        ("forget my prefered brnch", "Which shall I forget?"),
        ("I'd like you to forget my home city and my preferred branch", "Forgotten: Preferred branch, Home city."),
    ]:
        assert answer in (await world.ask(typed)).text, typed
    assert len(world.model.requests) == before


async def test_correcting_and_deleting_in_a_group_are_answered_in_private(world, known):
    for typed, answer in [("change my home city to Porto", "Home city: Porto"), ("delete my home city", "Forgotten")]:
        posts = {post.chat: post.text for post in await world.tell(f"@troth_bot {typed}", chat=GROUP)}
        assert (posts[GROUP], answer in posts[ONE]) == ("I've answered you in private.", True)


async def test_forgetting_takes_only_what_was_named_and_leaves_it_in_no_other_quote(world, known):
    await state(world, "I love fencing and quoits and darts", ("interests", "fencing"), ("interests", "quoits"))
    assert (await world.ask("forget my interest in darts")).text == "Which shall I forget?"
    assert "Forgotten: one of Interests" in (await world.ask("remove quoits from my interests")).text
    assert "quoits" not in await all_that_can_be_recovered(world)
    assert "“… fencing …”" in (await world.ask("/memory why interests")).text


@pytest.mark.parametrize("fate", ["expires", "is replaced", "is corrected", "loses its field"])
async def test_a_value_that_goes_leaves_the_quote_of_one_that_stays(world, known, fate):
    await state(world, "I live in Lyon and I love chess", ("home_city", "Lyon"), ("interests", "chess"))
    await state(world, "I live in Lyon", ("home_city", "Lyon"))
    assert "“I live in Lyon and I love chess”" in (await world.ask("/memory why interests")).text
    if fate == "expires":
        await world.jump(days=31)
    elif fate == "is replaced":
        await state(world, "I moved to Porto", ("home_city", "Porto"))
    elif fate == "is corrected":
        await world.ask("change my home city to Porto")
    else:
        await world.tap(await world.ask("/fields coordinator remove home_city\npublish", OWNER), "Go ahead")
    assert "“… chess”" in (await world.ask("/memory why interests")).text


PET, CAR = Field("pet", "Pet", "To ask"), Field("car_make", "Car make", "To park")


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("edit car make priority 80", [PET, Field("car_make", "Car make", "To park", priority=80)]),
        ("rename pet to Animal", [Field("pet", "Animal", "To ask"), CAR]),
        ("remove pet, car make", []),
        ("add field Gate - purpose: To get in", [PET, CAR, Field("gate", "Gate", "To get in")]),
        ("add Field of study: purpose X", [PET, CAR, Field("field_of_study", "Field of study", "X")]),
        (
            "add Born: date, purpose To check age, date, and name, keep 2 years, sensitive",
            [PET, CAR, Field("born", "Born", "To check age, date, and name", Type.DATE, retention=730, sensitive=True)],
        ),
        (
            "edit pet: list; options Legs, Core, how many 5",
            [Field("pet", "Pet", "To ask", Type.LIST, ("Legs", "Core"), most=5), CAR],
        ),
    ],
)
def test_a_change_to_the_fields_is_read_as_it_was_meant(line, fields):
    assert editor_lines.apply(Schema(fields=(PET, CAR)), [line]) == (Schema(fields=tuple(fields)), [])


async def test_an_owner_is_told_what_stands_between_them_and_a_working_clinic(world):
    await world.with_owner()
    await world.ask("/agent new desk: You are the front desk.", OWNER)
    assert "fields of their own: desk" in (await world.ask("set up memory for my clinic", OWNER)).text
    assert "/fields desk starter" in (await world.ask("/fields desk help", OWNER)).text
    assert "Memory is off" in (await declare(world, "add Car: purpose To park\nPublish.", "desk")).text
    assert "as sensitive: Allergies" in (await declare(world, "starter clinic 112", "desk")).text
    await world.ask("/organization sensitive yes", OWNER)
    assert "Allergies (allergies)" in (await declare(world, "starter clinic", "desk")).text
    assert "Grants: P10 for desk" in (await world.ask("/organization grant me access to desk", OWNER)).text


async def test_a_private_matter_that_is_refused_in_a_group_is_refused_in_private(world, known):
    posts = await world.tell("/memory nonsense", chat=GROUP)
    assert {post.chat: post.text[:12] for post in posts} == {GROUP: "I've answere", ONE: "I didn't fol"}
