import pytest

from gritkeeper.exchange.parsing.cells import parse_cell
from gritkeeper.exchange.parsing.read_result import Unreadable
from gritkeeper.rulesets.stress_wounds.models import Stats

DIE = Stats.model_fields["die"].annotation


@pytest.mark.parametrize("text", ["8", "d8", "D8"])
def test_a_die_is_read_with_or_without_its_d(text):
    assert parse_cell(text, DIE, "Die") == 8


def test_a_die_of_another_size_is_refused_with_the_sizes_allowed():
    with pytest.raises(Unreadable, match="must be one of 6, 8, 10, 12"):
        parse_cell("d7", DIE, "Die")
