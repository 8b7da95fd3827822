"""Armor Thresholds' hints for forms."""

from gritkeeper.domain.ruleset.parts.form_hints import FormHints
from gritkeeper.rulesets.armor_thresholds.models import House, Pools, Stats


class ThresholdsFormHints(FormHints[House, Stats, Pools]):
    example_health = 3
