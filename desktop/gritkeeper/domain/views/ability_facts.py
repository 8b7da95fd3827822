"""A statblock's abilities, counters, items and phases as printed lines, with boxes to tick for what is spent."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from gritkeeper.domain.abilities import Ability, Attack
from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset import uses
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import CounterGauge
from gritkeeper.domain.ruleset.parts.display import Fact, Section
from gritkeeper.domain.values import copy_with
from gritkeeper.domain.views import ability_text

PHASES = "Phases"
MAX_TICK_BOXES = 20  # for one ability or counter; one with more gets a number
_AbilityT = TypeVar("_AbilityT", bound=Ability)


class AttackRow(NamedTuple):
    name: str
    amount: str  # the damage, or the healing
    roll: str
    notes: list[str]  # what else it does, and when it can be used

    @property
    def fact(self) -> Fact:
        return Fact(self.name, join_nonempty(" · ", self.amount, self.roll, *self.notes))


class TraitRow(NamedTuple):
    name: str
    limits: list[str]
    text: str

    @property
    def fact(self) -> Fact:
        return Fact(self.name, join_nonempty(" · ", *self.limits, self.text), has_emphasis=True)


def tick_boxes(ticked: int, total: int, filled: str = "■", empty: str = "□") -> str:
    """Return the boxes, in fives."""
    boxes = filled * ticked + empty * (total - ticked)
    return " ".join(boxes[start : start + 5] for start in range(0, len(boxes), 5))


def _limits(target: AnyTarget, ability: Ability) -> list[str]:
    """Return the words for when the ability can be used. Its boxes follow its uses."""
    uses_text = ability_text.describe_uses(ability)
    if (left := uses.uses_left(target, ability)) is not None and (total := ability.max_uses):
        spent = total - left
        uses_text += f" {tick_boxes(spent, total)}" if total <= MAX_TICK_BOXES else f", {left} left → ____"
    texts = [
        ability_text.describe_trigger(ability),
        uses_text,
        ability_text.describe_cost(ability),
        f"from {ability.phase}" if ability.phase else "",
    ]
    return [text for text in texts if text]


def not_set_aside(ruleset: AnyRuleset, target: AnyTarget, abilities: Sequence[_AbilityT]) -> list[_AbilityT]:
    """Return the abilities that the combatant has now, or will have in a later phase."""
    in_last_phase = replace(target, pools=copy_with(target.pools, phase=len(target.stats.phases)))
    return [ability for ability in abilities if ruleset.can_use(in_last_phase, ability)]


def attack_row(ruleset: AnyRuleset, profile: Profile, target: AnyTarget, attack: Attack) -> AttackRow:
    amount = "" if attack.is_harmless else attack.formula.removeprefix("+").strip()
    if attack.heals:
        amount = f"gives {amount}" if attack.gives_temp else f"heals {amount}"
    roll, *riders = (ruleset.display.attack_note(profile, attack) if attack.is_offensive else "").split(" · ")
    effect = f"gives {ability_text.describe_result(attack)}" if attack.only_grants else f"inflicts {attack.condition}"
    notes = (
        effect if attack.condition else "",
        ability_text.describe_aim(attack),
        ability_text.describe_follow_ups(attack),
    )
    return AttackRow(
        ability_text.attack_title(attack), amount, roll, [*riders, *filter(None, notes), *_limits(target, attack)]
    )


def attack_fact(ruleset: AnyRuleset, profile: Profile, target: AnyTarget, attack: Attack) -> Fact:
    return attack_row(ruleset, profile, target, attack).fact


def attack_rows(ruleset: AnyRuleset, profile: Profile, target: AnyTarget) -> list[AttackRow]:
    attacks = not_set_aside(ruleset, target, profile.attacks)
    return [attack_row(ruleset, profile, target, attack) for attack in attacks]


def trait_rows(ruleset: AnyRuleset, profile: Profile, target: AnyTarget) -> list[TraitRow]:
    traits = not_set_aside(ruleset, target, profile.traits)
    return [TraitRow(trait.name, _limits(target, trait), trait.text) for trait in traits]


def _game_counter_fact(counter: CounterGauge) -> Fact:
    if counter.minimum or counter.full > MAX_TICK_BOXES:
        return Fact(counter.label, f"{counter.value} of {counter.full} → ____")
    return Fact(counter.label, tick_boxes(abs(counter.value - counter.start), counter.full))


def counter_facts(ruleset: AnyRuleset, target: AnyTarget) -> list[Fact]:
    """Tick a box for each point that is spent or, if the counter starts empty, for each that has built up."""
    facts = list(map(_game_counter_fact, ruleset.display.counters(target)))
    for counter in target.counters:
        value = uses.counter_value(target, counter)
        boxes = f"{value} → ____"
        if counter.maximum <= MAX_TICK_BOXES:
            boxes = tick_boxes(abs(value - counter.initial), counter.maximum)
        facts.append(Fact(counter.name, f"{boxes} · {ability_text.describe_counter(counter)}"))
    return facts


def item_facts(profile: Profile, target: AnyTarget) -> list[Fact]:
    """Return the listed items, and those that only an ability names. A ruleset prints its own kinds of gear."""
    names: dict[str, str] = {}
    for name in (*(item.name for item in profile.stats.items), *(ability.item for ability in profile.abilities)):
        names.setdefault(name.lower(), name)
    return [
        Fact(name, "unequipped" if key in target.pools.set_aside else ability_text.describe_item(profile, name))
        for key, name in names.items()
        if key
    ]


def phase_section(target: AnyTarget, health: str = "health", own_text: Callable[[Any], str] | None = None) -> Section:
    """Return the phases, with what each brings. `own_text` words the fields that a ruleset adds to a phase."""
    facts = []
    for number, phase in enumerate(target.stats.ordered_phases, 1):
        threshold = f"below {phase.below_percent}% {health}"
        title = f"{phase.name}, {threshold}" if phase.name else f"B{threshold[1:]}"
        shared_text = ability_text.describe_phase(target.profile, phase) if target.profile else ""
        brings = join_nonempty(", ", own_text(phase) if own_text else "", shared_text)
        is_reached = number <= target.pools.phase
        facts.append(Fact(title, join_nonempty(" · ", brings, "reached" if is_reached else ""), affects_hits=True))
    return Section(PHASES, facts)
