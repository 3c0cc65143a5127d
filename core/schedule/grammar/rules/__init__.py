"""The rules for time words, a subject to a file. To teach the grammar a new wording, add a pattern to one.

They build up to `PART`: one piece of a time phrase, such as "on Friday", "at 3" or "until June".
"""

from core.schedule.grammar.rules.clocks import AND_ANOTHER
from core.schedule.grammar.rules.phrase import BARE_PART, CHANGE, PART, PLACE_PART

__all__ = ["AND_ANOTHER", "BARE_PART", "CHANGE", "PART", "PLACE_PART"]
