"""The numbers of a statblock that tuning can turn. A knob turns for all who share the statblock."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError

from gritkeeper.domain.commands.roster import ApplyTuning, EditCombatant
from gritkeeper.domain.damage.notation import bonus_of, with_bonus
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import name_of_group, stem
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.values import Layer, form_field_of, unwrap_type
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.forecast.results import SimulationResult

Path = tuple[str | int, ...]
HOW_MANY: Path = ()


class TunableStat(NamedTuple):
    those: tuple[int, ...]
    whose: str
    label: str
    path: Path  # in the profile. That of an attack's damage turns the number that is added to its dice.
    value: int
    layer: Layer | None = None

    def allows(self, fight: Fight, value: int) -> bool:
        with suppress(ValidationError):
            return bool(_changed(fight.profiles[self.those[0]], [(self.path, value)]))
        return False

    def __str__(self) -> str:
        return f"{self.whose}: {self.label}"


class Trial(NamedTuple):
    turns: dict[TunableStat, int]
    outlook: SimulationResult | None  # None if the game does not allow those values


def kinds(fight: Fight) -> list[tuple[int, ...]]:
    """Those who share a statblock, the enemies first."""
    found: dict[object, list[int]] = {}
    for who in sorted(fight.lineup, key=lambda who: fight.profiles[who].side.is_friendly):
        profile = fight.profiles[who]
        found.setdefault((stem(profile.name), profile.side, profile.stats, profile.attacks), []).append(who)
    return [tuple(those) for those in found.values()]


def knobs(question: ForecastRequest, those: tuple[int, ...]) -> list[TunableStat]:
    fight = question.fight
    profile, whose = fight.profiles[those[0]], name_of_group([fight.profiles[who].name for who in those])
    ruleset = question.rulesets()[profile.ruleset]
    # One that is left empty stands at what its gauge shows.
    shown = {
        gauge.id: gauge.full
        for gauge in ruleset.display.gauges(replace(fight.target(those[0]), pools=ruleset.initial_pools(profile.stats)))
    }
    found = [
        TunableStat(
            those,
            whose,
            label,
            path,
            shown.get(label, shown.get(label.rpartition(" ")[2], 0)) if value is None else value,
            layer,
        )
        for label, path, value, layer in _stats(profile)
    ]
    if attack := question.attack_of(those[0]):
        path: Path = ("attacks", profile.attacks.index(attack), "damage")
        found.append(TunableStat(those, whose, f"{attack.name}, added damage", path, bonus_of(attack.damage)))
    return found


def how_many(fight: Fight, those: tuple[int, ...]) -> TunableStat:
    """It only turns down, by taking the last ones out. Whoever is active stays, or the turn would pass."""
    those = tuple(sorted(those, key=lambda who: who != fight.active))
    return TunableStat(those, stem(fight.profiles[those[0]].name), "how many", HOW_MANY, len(those))


def _stats(profile: Profile) -> Iterator[tuple[str, Path, int | None, Layer]]:
    for name, field in type(profile.stats).model_fields.items():
        ask, kind, value = form_field_of(field), unwrap_type(field.annotation), getattr(profile.stats, name)
        if not (ask and ask.layer and ask.tuned and _holds(profile, ask.only_if)):
            continue
        if kind is int:
            yield ask.label, ("stats", name), value, ask.layer
        elif (
            get_origin(kind) is tuple
            and issubclass(row := get_args(kind)[0], BaseModel)
            and "value" in row.model_fields
        ):
            for at, each in enumerate(value or [row()]):
                which = getattr(each, "type", None) or getattr(each, "name", None) or (at + 1 if at else "")
                yield (
                    f"{ask.label} ({which})" if which else ask.label,
                    ("stats", name, at, "value"),
                    each.value,
                    ask.layer,
                )


def _holds(profile: Profile, only_if: tuple[str, object] | None) -> bool:
    found: Any = profile
    for step in only_if[0].split(".") if only_if else ():
        found = getattr(found, step)
    return only_if is None or bool(found == only_if[1])


def tuning(fight: Fight, *turns: dict[TunableStat, int]) -> ApplyTuning:
    """Return the command that makes these turns, the later over the earlier, or raise ValidationError."""
    changes = defaultdict[int, list[tuple[Path, int]]](list)
    removed: list[int] = []
    for knob, value in chain.from_iterable(each.items() for each in turns):
        if knob.path == HOW_MANY:
            removed += knob.those[value:]
        else:
            for who in knob.those:
                changes[who].append((knob.path, value))
    edits = (EditCombatant(who=who, profile=_changed(fight.profiles[who], its)) for who, its in changes.items())
    return ApplyTuning(edits=tuple(edits), removed=tuple(removed))


def _changed(profile: Profile, changes: list[tuple[Path, int]]) -> Profile:
    """The values are checked together, since one may be legal only with another, as Light is with Heavy."""
    data = profile.model_dump(mode="json")
    for (*outer, key), value in changes:
        inner: Any = data
        for step in outer:
            if inner[step] == []:
                inner[step].append({})
            inner = inner[step]
        inner[key] = with_bonus(inner[key], value) if key == "damage" else value
    return type(profile).model_validate(data)


def tuned(question: ForecastRequest, turns: dict[TunableStat, int]) -> ForecastRequest | None:
    """None if the game does not allow those values."""
    with suppress(ValidationError):
        tune, tx = tuning(question.fight, turns), FightTransaction(question.fight, question.rulesets())
        if tune.edits or tune.removed:
            tune.apply(tx)
        return replace(question, fight=tx.fight)
    return None


def following(question: ForecastRequest, turns: dict[TunableStat, int]) -> dict[TunableStat, int]:
    """What turns with them, such as a stat that is left to be worked out from health."""
    after = tuned(question, {knob: value for knob, value in turns.items() if knob.path != HOW_MANY})
    edited = dict.fromkeys(knob.those for knob in turns if knob.path != HOW_MANY)
    pairs = (
        pair for those in edited if after for pair in zip(knobs(question, those), knobs(after, those), strict=True)
    )
    return {old: new.value for old, new in pairs if old not in turns and new.value != old.value}
