"""Lists the dials of the combatants that share a statblock, and those of a whole side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from gritkeeper.domain.abilities import Attack
from gritkeeper.domain.damage.notation import flat_bonus_of, parse_formula
from gritkeeper.domain.fight.state import MAX_COMBATANTS, Fight
from gritkeeper.domain.names import base_name, name_of_group
from gritkeeper.domain.profile import MAX_TURNS, Profile
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import Layer, form_field_of, unwrap_type
from gritkeeper.forecast.dials.dial import ADDED_DAMAGE, HEAD_COUNT, SHIFT_SUFFIX, Dial, NumberInText
from gritkeeper.forecast.dials.finding import applies, dials_in, limits_of, within
from gritkeeper.forecast.request import ForecastRequest

_LIMITS_OF_USE = ("uses", "recharge", "cost")
_ATTACK_LABELS = {"times": "attacks a turn"}  # where a form's label would not be clear by itself


def statblock_groups(fight: Fight) -> list[tuple[int, ...]]:
    """Return the combatants in groups that share a statblock, the enemies first and the hazards last."""
    groups: dict[object, list[int]] = {}
    sides = {who: fight.profiles[who].side for who in fight.lineup}
    for who in sorted(sides, key=lambda who: (sides[who].is_hazard, sides[who].is_friendly)):
        profile = fight.profiles[who]
        groups.setdefault((base_name(profile.name), profile.side, profile.stats, profile.attacks), []).append(who)
    return [tuple(members) for members in groups.values()]


def combatant_dials(request: ForecastRequest, members: tuple[int, ...]) -> list[Dial]:
    """Return the dials of combatants that share a statblock. The main ones are first: defences, and then damage."""
    fight, profile = request.fight, request.fight.profiles[members[0]]
    used = request.attack_choices[members[0]].used
    dials = [] if profile.side.is_hazard else list(_stat_dials(request, members[0]))
    for index, attack in enumerate(profile.attacks):
        dials += (
            within(("attacks", index), attack.name, dial) for dial in _attack_dials(profile, attack, index in used)
        )
    for index, counter in enumerate(profile.counters):
        dials.append(Dial((), "", counter.name, ("counters", index, "maximum"), counter.maximum, minimum=1))
    dials.append(Dial((), "", "Turns a round", ("turns",), profile.turns, minimum=1, maximum=MAX_TURNS))
    name = name_of_group([fight.profiles[who].name for who in members])
    return [
        dial._replace(members=members, group_name=name) for dial in sorted(dials, key=lambda dial: not dial.is_main)
    ]


def head_count(fight: Fight, members: tuple[int, ...]) -> Dial:
    """Return the group's size. A smaller one loses its last members, and a larger one has copies of them."""
    # The active combatant goes first, since to remove it would pass the turn.
    members = tuple(sorted(members, key=lambda who: who != fight.active))
    name, most = base_name(fight.profiles[members[0]].name), len(members) + MAX_COMBATANTS - len(fight.profiles)
    return Dial(members, name, "how many", HEAD_COUNT, len(members), minimum=1, maximum=most)


def side_dials(request: ForecastRequest, name: str, members: Sequence[int]) -> list[Dial]:
    """Return a dial for each number that these have, which adds to that number for them all."""
    alike, wanted = defaultdict[str, list[Dial]](list), set(members)
    for group in (group for group in statblock_groups(request.fight) if wanted.issuperset(group)):
        for dial in combatant_dials(request, group):
            if label := _label_for_a_side(request.fight.profiles[group[0]], dial):
                alike[label].append(dial)
    dials = []
    for label, parts in alike.items():
        lowest = min(part.minimum - part.value for part in parts)
        highest = max(part.maximum - part.value for part in parts)
        dial = Dial(tuple(members), name, label + SHIFT_SUFFIX, ("shift", label), 0, None, lowest, highest)
        dials.append(dial._replace(is_main=any(part.is_main for part in parts), shifts=tuple(parts)))
    return sorted(dials, key=lambda dial: not dial.is_main)


def _label_for_a_side(profile: Profile, dial: Dial) -> str:
    """Return what this dial and those like it are called together, or nothing if they are not changed together."""
    match dial.path:
        case _ if dial.choices:
            return ""
        case ("attacks", int(index), field, *rest) if field not in _LIMITS_OF_USE:
            attack = profile.attacks[index]
            is_first_dice = all(
                isinstance(each, NumberInText) and each.kind != "number" and not each.place for each in rest
            )
            if attack.is_offensive and not attack.is_harmless and is_first_dice:
                label = "damage" if dial.is_added_damage else dial.label.removeprefix(f"{attack.name}, ")
                return f"Every attack, {label}"
        case ("stats", _):
            return dial.label
        case ("stats", str(name), int(), str()):
            form_field = form_field_of(type(profile.stats).model_fields[name])
            row_name, label = form_field.row_name if form_field else name, dial.label.rpartition(", ")[2]
            return dial.label if dial.layer else f"Every {row_name}, {_in_lower_case(label)}"
    return ""


def _stat_dials(request: ForecastRequest, who: int) -> Iterator[Dial]:
    profile, unmodified = request.fight.profiles[who], request.fight.target(who).unmodified
    ruleset = request.rulesets()[profile.ruleset]
    gauges = ruleset.display.gauges(replace(unmodified, pools=ruleset.initial_pools(unmodified.stats)))
    main = {}
    for dial, is_derived in _main_stats(ruleset, profile, request.all_attacks):
        # The ruleset works out a stat that is left empty, and shows it as the first gauge of its layer.
        derived = next((gauge.full for gauge in gauges if gauge.layer == dial.layer), 0)
        main[dial.path] = dial._replace(value=derived if is_derived else dial.value, is_main=True)
    others = (dial for dial in dials_in(profile.stats, profile) if dial.path not in main)
    return (within(("stats",), "", dial) for dial in (*main.values(), *others))


def _main_stats(ruleset: AnyRuleset, profile: Profile, attacks: Sequence[Attack]) -> Iterator[tuple[Dial, bool]]:
    """Yield the stats that matter in a fight, each with whether it is left empty. A list gives one for each pool."""
    fields = type(profile.stats).model_fields
    forms = {name: form_field for name, field in fields.items() if (form_field := form_field_of(field))}
    layers = ruleset.forecast.tunable_layers(attacks)
    if layers is None:
        layers = {name: f.layer for name, f in forms.items() if f.layer and f.is_tunable and applies(f, profile)}
    for name in (name for name in layers if name in forms):
        label, type_, value = forms[name].label, unwrap_type(fields[name].annotation), getattr(profile.stats, name)
        layer: Layer | None = layers[name]
        if type_ is int:
            minimum, maximum = limits_of(fields[name])
            minimum = max(minimum, min(1, 1 if value is None else value)) if layer == "health" else minimum
            yield Dial((), "", label, (name,), value or 0, layer, minimum, maximum), value is None
        elif pool_model := _pool_model(type_):
            limits = limits_of(pool_model.model_fields["value"])
            for index, pool in enumerate(value or [pool_model()]):  # with no pools, the dial adds the first
                pool_name = getattr(pool, "type", None) or getattr(pool, "name", None) or (index + 1 if index else "")
                pool_label = f"{label} ({pool_name})" if pool_name else label
                yield Dial((), "", pool_label, (name, index, "value"), pool.value, layer, *limits), False


def _pool_model(type_: Any) -> type[BaseModel] | None:
    """Return the model of the items, if the type is a tuple of models that have a `value`."""
    item: Any = get_args(type_)[0] if get_origin(type_) is tuple else object
    return item if issubclass(item, BaseModel) and "value" in item.model_fields else None


def _attack_dials(profile: Profile, attack: Attack, is_used: bool) -> Iterator[Dial]:
    if not attack.is_harmless:
        noun, bonus = "healing" if attack.heals else "damage", flat_bonus_of(attack.damage)
        dial = Dial((), "", f"added {noun}", ADDED_DAMAGE, bonus, is_main=is_used and not attack.heals)
        is_flat = all(isinstance(term.value, int) for term in parse_formula(attack.damage)[0].terms)
        yield dial._replace(label=noun, minimum=0) if is_flat else dial
    for dial in dials_in(attack, profile):
        name = dial.path[0]
        if (name != "cost" or attack.counter) and (attack.is_offensive or name in ("damage", "uses", "condition")):
            is_condition = isinstance(last := dial.path[-1], NumberInText) and last.kind == "number"
            label = dial.label if is_condition else _in_lower_case(dial.label)
            yield dial._replace(label=_ATTACK_LABELS.get(str(name), label))
    if attack.is_offensive and not attack.is_harmless:
        yield Dial((), "", "armor pierced", ("damage", NumberInText("pierce")), attack.pierce, minimum=0)


def _in_lower_case(label: str) -> str:
    """Return a form's label as it reads within a phrase. One such as "TN" keeps its capitals."""
    return label if label[:2].isupper() else label.lower()
