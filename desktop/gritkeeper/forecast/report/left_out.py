"""Names what this fight has and a forecast does not play."""

from collections.abc import Iterable, Iterator, Sequence

from gritkeeper.forecast.engine.model import ForecastModel
from gritkeeper.forecast.report.assumptions import turn_order_warnings
from gritkeeper.forecast.tactics import is_played_heal

_MAX_NAMES = 3


def left_out_warnings(model: ForecastModel, combatants: Sequence[int], is_whole_fight: bool = True) -> Iterator[str]:
    """Call this once the fight has been played, since only then is it known which conditions came up."""
    fight, choices = model.fight, model.request.attack_choices
    standing = [who for who in combatants if not model.starts_down(who)]
    abilities = [ability for who in standing for ability in fight.profiles[who].abilities]
    attacks = [attack for who in standing for attack in choices[who].attacks if not attack.trigger]
    tactics, called_for = model.request.tactics, model.request.tactics_called_for
    healers = [who for who in standing if choices[who].used]  # one that can only heal has a warning of its own
    heals = [attack for who in healers for attack in choices[who].attacks if is_played_heal(attack)]
    areas = [attack for who in standing for attack in (choices[who].used | choices[who].heals).values()]
    has_one_in_area = is_whole_fight and tactics.area_targets == 1
    used = [attack for who in standing for attack in choices[who].used.values()]
    tables = list(dict.fromkeys(model.tables[who] for who in standing))
    effects = [pair for table in tables for pair in table.solo.own_endings]
    played = used if is_whole_fight else []
    names = {
        "reactions and reminders": (each.name for each in abilities if each.trigger and each not in played),
        "wards": (attack.name for attack in attacks if not (attack.is_offensive or is_played_heal(attack))),
        "healing": (heal.name for heal in heals if not (is_whole_fight and tactics.heals)),
        "all but one target of an area": (attack.name for attack in areas if attack.aim == "area" and has_one_in_area),
        "an action that ends a condition": called_for.fires if is_whole_fight and not tactics.puts_out_fires else (),
        "saves that end a condition": (name for name, effect in effects if effect.save is not None),
        "the end of a sustained effect": (name for name, effect in effects if effect.sustained),
        "readied actions": (model.name(who) for who in standing if fight.participants[who].readied is not None),
        "clocks": (clock.name for clock in fight.clocks.clocks if not (clock.is_removed or clock.is_full)),
    }
    if parts := [f"{what} ({listed})" for what, each in names.items() if (listed := _list_briefly(each))]:
        yield f"Left out: {'; '.join(parts)}."
    if averaged := _list_briefly(formula for table in tables for formula in table.averaged_ticks):
        yield f"Some ticks have too many results, so their average is used: {averaged}."
    yield from turn_order_warnings(model.request)


def _list_briefly(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - _MAX_NAMES} more" if len(distinct) > _MAX_NAMES else ""
    return ", ".join(distinct[:_MAX_NAMES]) + more
