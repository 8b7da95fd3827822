"""Takes the traces of secret effects out of a combatant's gauges."""

from dataclasses import replace

from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import Gauge, PipsGauge
from gritkeeper.domain.statblock import unhurt_target


def without_secret_conditions(ruleset: AnyRuleset, actual: AnyTarget) -> AnyTarget:
    """Return the combatant with only its shown conditions, and with no pool above the maximum that the players know."""
    shown = tuple(filter(ruleset.catalogue.is_shown, actual.conditions))
    if len(shown) == len(actual.conditions):
        return actual
    target = replace(actual, conditions=shown)
    return replace(target, pools=ruleset.within_limits(target)) if target.modifiers != actual.modifiers else target


def gauges_without_secrets(ruleset: AnyRuleset, actual: AnyTarget, public: AnyTarget) -> tuple[Gauge, ...]:
    """Return the gauges of `public`, which is `actual` without its secret conditions.

    A row of pips keeps the size that it got at its last reset, so a secret modifier has to be taken out of it again.
    """
    gauges = ruleset.display.public_gauges(public)
    if public is actual or public.modifiers == actual.modifiers:
        return gauges
    real, known, original = (_next_sizes(ruleset, each) for each in (actual, public, unhurt_target(ruleset, public)))
    return tuple(
        _resized(gauge, known[gauge.id] - real[gauge.id])
        if isinstance(gauge, PipsGauge) and gauge.uneroded not in (known[gauge.id], original.get(gauge.id))
        else gauge
        for gauge in gauges
    )


def _next_sizes(ruleset: AnyRuleset, target: AnyTarget) -> dict[str, int]:
    return {gauge.id: gauge.uneroded for gauge in ruleset.display.gauges(target) if isinstance(gauge, PipsGauge)}


def _resized(gauge: PipsGauge, change: int) -> PipsGauge:
    """Return the pips with another size. They are broken only if the real ones are, since the players see that."""
    full, next_full, uneroded = (max(0, size + change) for size in (gauge.full, gauge.next_full, gauge.uneroded))
    value = full if gauge.broken else max(0, min(gauge.value, full - 1))
    return replace(gauge, value=value, full=full, next_full=next_full, uneroded=uneroded)
