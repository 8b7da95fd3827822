"""The one list of rulesets."""

from gritkeeper.domain.ruleset import AnyRuleset
from gritkeeper.rulesets.grit.ruleset import Grit

_ALL: tuple[AnyRuleset, ...] = (Grit(),)

RULESETS = {ruleset.id: ruleset for ruleset in _ALL}
