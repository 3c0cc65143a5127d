"""Finding what is to be forgotten, however a person, a model or Troth's own Markdown has written it."""

import re
from collections.abc import Iterable

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul: nothing there parts a word from the next, or from its ending.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"


def of(texts: Iterable[str]) -> re.Pattern[str]:
    """A bare yes, no or small number is anyone's word, and gives nothing away."""
    return any_of(map(whole, filter(_is_telling, texts)))


def whole(text: str) -> str:
    """A pattern for these words, and not for a part of a longer one."""
    text = " ".join(text.split())
    before, after = (bool(re.fullmatch(_LETTER, edge)) for edge in (text[:1], text[-1:]))
    return f"(?<!{_LETTER})" * before + "".join(map(_character, text)) + f"(?!{_LETTER})" * after


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    """The longest is tried first, or blotting out "Porto" would leave the "Alegre"."""
    return re.compile(f"(?i)(?:{'|'.join(sorted(set(patterns) - {''}, key=len, reverse=True)) or '(?!)'})")


def _is_telling(text: str) -> bool:
    return len(text) > (1 if re.match(f"[{_UNSPACED}]", text) else 2) and text.casefold() != "yes"


def _character(one: str) -> str:
    if one == " ":
        return r"\s+"
    return "['’]" if one in "'’" else one if one.isalnum() else rf"\\?{re.escape(one)}"
