"""What a model may put in a call's arguments once it has read outside text, with nobody having approved them."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from core.agent import framing
from core.agent.exposure import Exposure
from core.skills import listings
from core.skills.manifest import Json, Manifest, Tool

_SMALL = 100  # a count or a page number, which nobody need have said


def check(exposure: Exposure, manifest: Manifest, tool: Tool, arguments: Json) -> None:
    """A skill may also be sent its own words, such as an id that it has just listed: that gives nothing away."""
    prefix = listings.model_name(manifest, "")
    own = [text for name, text in framing.data_in(exposure.private) if name.startswith(prefix)]
    known = " ".join([exposure.public, *own, json.dumps(tool.schema, ensure_ascii=False)])
    texts = list(_texts(arguments))
    replace(exposure, public=known).check_words(" ".join(texts))
    for address in re.findall(r"(?i)\bhttps?://\S+", " ".join(texts)):
        exposure.check_address(address)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(part)
    elif not (value is None or (isinstance(value, int) and 0 <= value <= _SMALL)):
        yield str(value)
