import time
from datetime import UTC, datetime

import pytest

from core.people import zones


def utc(posts):
    return [f"{post.at:%Y-%m-%d %H:%M}" for post in posts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Europe/Berlin", ["Europe/Berlin"]),
        ("america/new york", ["America/New_York"]),
        ("new york", ["America/New_York"]),
        ("München", ["Europe/Berlin"]),
        ("sao paulo", ["America/Sao_Paulo"]),
        ("Mumbai", ["Asia/Kolkata"]),
        ("San Francisco", ["America/Los_Angeles"]),
        ("London", ["Europe/London"]),
        ("Paris, France", ["Europe/Paris"]),
        ("Portland, Maine", ["America/New_York"]),
        ("Austin TX", ["America/Chicago"]),
        ("Japan", ["Asia/Tokyo"]),
        ("Pacific time", ["America/Los_Angeles"]),
        ("EST", ["America/New_York"]),
        ("utc", ["UTC"]),
        ("Etc/GMT+5", ["Etc/GMT+5"]),
        ("UTC+5:30", ["Asia/Kolkata"]),
        ("UTC+2", ["Etc/GMT-2"]),
        ("Birmingham", ["Europe/London", "America/Chicago"]),
        ("Cordoba, Spain", ["Europe/Madrid"]),
        ("Buenos Aires", ["America/Argentina/Buenos_Aires"]),
        ("Narnia", []),
        ("../../etc/passwd", []),
        ("", []),
    ],
)
def test_finding_a_zone(text, expected):
    assert [zone.key for zone in zones.find(text)] == expected


async def test_receipts_name_the_zone_until_it_is_confirmed(world):
    assert (await world.ask("remind me in 2 hours to stretch")).text.endswith("12:00 (UTC)")
    assert (await world.ask("my time zone is Tokyo")).text == "Your time zone is Asia/Tokyo, where it's 19:00."
    assert (await world.ask("remind me at 11pm to sleep")).text.endswith("at 23:00")


async def test_the_assumed_zone_can_be_confirmed_or_corrected(world):
    await world.ask("/timezone")
    assert "Europe/Lisbon" in (await world.ask("Lisbon")).text
    assert "I don't know “Narnia”" in (await world.ask("/timezone Narnia")).text


async def test_a_city_with_namesakes_gets_a_choice(world):
    question = await world.ask("/timezone Birmingham")
    await world.tap(question, "America/Chicago (04:00)")
    assert question.text.startswith("Your time zone is America/Chicago")


@pytest.mark.parametrize(("label", "due"), [("Move", "2027-01-13 08:00"), ("Leave", "2027-01-13 09:00")])
async def test_it_offers_to_move_clock_times_but_not_delays(world, label, due):
    await world.ask("remind me tomorrow at 9am to stretch")
    await world.ask("remind me in 2 hours to drink water")
    offer = await world.ask("/timezone Berlin")
    assert "One reminder was set in another zone" in offer.text
    await world.tap(offer, label)
    assert utc(await world.advance(days=2)) == ["2027-01-12 12:00", due]


@pytest.mark.parametrize(
    ("city", "now", "words", "days", "due"),
    [
        ("Berlin", "2026-10-23T12:00", "every weekday at 09:00", 3, ["2026-10-26 08:00"]),
        ("Berlin", "2027-03-26T12:00", "every weekday at 09:00", 3, ["2027-03-29 07:00"]),
        ("New York", "2027-03-13T12:00", "daily at 2:30am", 2, ["2027-03-14 07:00", "2027-03-15 06:30"]),
        ("New York", "2027-11-06T12:00", "daily at 1:30am", 2, ["2027-11-07 05:30", "2027-11-08 06:30"]),
        ("New York", "2027-03-01T12:00", "April 1 at 9am", 40, ["2027-04-01 13:00"]),
        ("UTC", "2027-02-19T12:00", "monthly on the 20th at 9am", 62, [f"2027-0{m}-20 09:00" for m in (2, 3, 4)]),
    ],
)
async def test_clock_changes_and_calendar_units(unstarted, city, now, words, days, due):
    world = unstarted
    await world.restart(at=datetime.fromisoformat(now).replace(tzinfo=UTC))
    await world.ask(f"/timezone {city}")
    await world.ask(f"remind me {words} to stretch")
    assert utc(await world.advance(days=days)) == due


async def test_the_31st_means_the_last_day_of_short_months_and_says_so(world):
    assert "last day" in (await world.ask("remind me on the 31st of every month at 9am to pay the rent")).text
    assert [f"{post.at:%m-%d}" for post in await world.advance(days=110)] == ["01-31", "02-28", "03-31", "04-30"]


@pytest.mark.parametrize("host", ["UTC", "Asia/Tokyo"])
async def test_the_hosts_zone_does_not_matter(world, host, monkeypatch):
    await world.ask("/timezone Los Angeles")
    await world.ask("remind me daily at 8:30am to stretch")
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", host)
            time.tzset()
            await world.restart(TIMEZONE=host)
            assert utc(await world.advance(days=1)) == ["2027-01-12 16:30"]
    finally:
        time.tzset()
