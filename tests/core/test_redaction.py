import re

import pytest

from core.redaction import HIDDEN, without_secrets

MIXED = "a1B2" * 8


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("my password is {}", "hunter"),
        ("the wifi password {} works", "hunter2"),
        ('{{"api_key": "{}"}}', "two words"),
        ("DB_PASSWORD={}", "plain"),
        ("Authorization: Bearer {}", "abcdefgh"),
        ("https://me:{}@example.org/", "pw"),
        ("https://example.org/?key={}&q=1", "abc"),
        ("use {} for it", "sk-" + "live1234567"),
        ("use {} for it", MIXED),
        ("card {}", "4111 1111 1111 1111"),
        ("wifi password is {}", "Tr0ub4dor&3xyz"),
        ("my password is still {}", "hunter"),
        ("the password was changed to {}", "hunter"),
        ("Password: {}", "correct horse battery staple"),
        ("my passphrase is {} and I like it", "correct horse"),
        ("Netflix password - {}", "Hunter2025x"),
        ("https://example.org/?token={}&q=1", "abc"),
        ("your verification code is {}", "482913"),
    ],
)
def test_secrets_go(text, secret):
    cleaned = without_secrets(text.format(secret))
    assert not any(piece in cleaned for piece in re.split("[ &]", secret))
    assert HIDDEN in cleaned


@pytest.mark.parametrize(
    "text",
    [
        "Honeycrisp apples, $1.99 a pound",
        "order 2027-01-12 no. 4111111111111112",
        "I forgot my password again",
        "spin: 3",
        "Check whether my password is expiring.",
        "The password is stored in 1Password",
    ],
)
def test_ordinary_words_stay(text):
    assert without_secrets(text) == text
