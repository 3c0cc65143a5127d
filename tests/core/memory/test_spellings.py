import pytest

from core.delivery.markdown import escape
from core.memory import spellings


@pytest.mark.parametrize(
    ("values", "text", "left"),
    [
        (["Porto"], "PORTO, not Portobello or Oporto", "…, not Portobello or Oporto"),
        (["Porto"], "in _Porto_", "in _…_"),
        (["Porto", "Porto Alegre"], "to Porto\nAlegre", "to …"),
        (["O'Brien"], "ask O’Brien", "ask …"),
        (["ada_l@example.org", "M&S"], escape("ada_l@example.org of M&S"), "… of …"),
        (["花生"], "我对花生过敏", "我对…过敏"),
        (["서울"], "서울에 살아요", "…에 살아요"),
        (["Costco"], "我在Costco工作", "我在…工作"),
        (["yes", "no", "42", "是", "   "], "yes, no, 42, 是", "yes, no, 42, 是"),
    ],
)
def test_a_value_is_found_however_it_is_written(values, text, left):
    assert spellings.of(values).sub("…", text) == left
