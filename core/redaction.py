"""Taking what looks like a password, key or token out of a text, before it is kept or shown to a model."""

import re

HIDDEN = "[secret]"
_NAMES = (
    r"pass(?:word|wd|phrase|code)?|pwd|pin|otp|cvv|secret|token|credentials?|authorization|cookie|signature|sig"
    r"|(?:api|access|private|secret|license|licence)[ _-]?key|(?:security|verification|recovery|login|access) code"
)
_UNBROKEN = r"""(?:[^\s&"']|&(?!\w{1,40}=)|'(?=\w))++"""  # in an address, "&name=" begins something else
_VALUE = rf"""(?:"[^"\n]{{1,200}}"|'[^'\n]{{1,200}}'|(?:(?:Bearer|Basic) )?{_UNBROKEN})"""
_STATE = r"(?:stored|kept|saved|written|expir(?:ing|ed|es)|due|wrong|(?:in)?valid|required|missing|in|on) (?=\S)"
_IS = r" (?:is|was)(?: still| now| not| (?:set|changed|reset) to)*+:? "
_LABEL = rf"""["']?(?:[ \t]{{0,4}}[:=][ \t]{{0,4}}|{_IS}(?!{_STATE}|(?:expir(?:ing|ed)|wrong|(?:in)?valid)\b))"""
_NAMED = re.compile(rf"(?i)((?<![a-z])(?:{_NAMES}){_LABEL})({_VALUE})")
_WORD = r"(?!(?:and|but|so|for|if|which|because|in|on|at|to)\b)[a-z]++"
_OF_WORDS = re.compile(rf"(?im)((?<![a-z])pass(?:word|phrase){_LABEL}){_WORD}(?: {_WORD}){{1,7}}+(?=[.,;]?(?:$| ))")
_SPOKEN = re.compile(
    r"(?i)(\b(?:password|passphrase|passcode|pin)(?: for(?: \S+){1,3} is| [-–—])? )(?=\S*[\d!@#$%])\S{4,}"
)
_IN_ADDRESS = re.compile(r"(?i)(://)[^\s/@]{1,200}(?=@)|([?&](?:key|auth|code)=)[^\s&]+")
_SHAPED = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*+(?:-----END [A-Z ]{0,20}KEY-----)?"
    r"|(?<![\w-])(?:eyJ[\w-]{5,}+\.[\w-]++\.[\w-]*+"
    r"|(?:sk|pk|rk|xox[a-z]|xapp|gh[pousr]|github_pat|glpat|hf|whsec|npm)[-_](?=[\w-]*\d)[\w-]{10,}"
    r"|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|\d{6,12}:[\w-]{30,})"
    r"|(?<=Bearer )[\w.~+/=-]{8,}"
)
_LONG_RUN = re.compile(r"[A-Za-z0-9+_=]{24,}")
_CARD = re.compile(r"(?<![\d.-])[2-6]\d{3}(?:[ -]?\d){9,15}(?!\d)")


def without_secrets(text: str) -> str:
    text = _SHAPED.sub(HIDDEN, text)
    text = _IN_ADDRESS.sub(lambda found: (found[1] or found[2]) + HIDDEN, text)
    for labelled in (_OF_WORDS, _NAMED, _SPOKEN):
        text = labelled.sub(rf"\1{HIDDEN}", text)
    text = _LONG_RUN.sub(lambda run: HIDDEN if len(re.findall(r"[A-Za-z]\d|\d[A-Za-z]", run[0])) > 2 else run[0], text)
    return _CARD.sub(lambda number: HIDDEN if _is_card(number[0]) else number[0], text)


def _is_card(number: str) -> bool:
    """By its check digit."""
    digits = [int(one) for one in reversed(number) if one.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * one, 10)) for one in digits[1::2])) % 10 == 0
