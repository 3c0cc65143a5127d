"""Whether a message is a plain yes or no. One more word of any other kind may be a reservation, so it is neither."""

import re

_YES = (
    r"yes+|y|ye[aps]|yeah+|yup|ya|aye|sure(?: thing)?|ok(?:ay)?|alright|all right|of course|absolutely|definitely"
    r"|do it|please do|go (?:ahead|for it)|(?:fine|ok(?:ay)?) (?:by|with) me|sounds good|i agree|agreed|[👍👌✅]"
)
_FINE = r"(?:(?:that|it)(?:'?s| is) )?(?:fine|ok(?:ay)?)(?: (?:by|with) me)?"  # alone, it may be a polite no
_NO = r"no+|n|nope|nah|never ?mind|(?:i'?d )?rather not|(?:please )?(?:don'?t|do not)|[👎❌]"
_POLITE = r"please|pls|plz|thanks|thank you|thx|ta|cheers|[🙏🙂😊]"
_MOST_WORDS = 8


def answer(text: str) -> bool | None:
    plain = _plain(text)
    if plain.count(" ") < _MOST_WORDS:
        for meaning, word, more in ((True, _YES, f"{_FINE}|{_POLITE}"), (False, _NO, _POLITE)):
            if re.fullmatch(rf"(?:{word})(?: (?:{word}|{more}))*", plain):
                return meaning
    return None


def opens_with_one(text: str) -> bool:
    return bool(re.match(rf"(?:{_YES}|{_NO}|{_FINE})(?: |\?|$)", _plain(text)))


def _plain(text: str) -> str:
    bare = re.sub("[,.!\ufe0f\U0001f3fb-\U0001f3ff]", " ", text.casefold().replace("’", "'"))  # skin tones too
    return " ".join(re.sub("[👍👌✅👎❌🙏🙂😊]", r" \g<0> ", bare).split())
