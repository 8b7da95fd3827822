"""Decides what is hidden from the players. The player display, the handout and the players' log are made from this.

- A combatant that is hidden, or has not arrived, is left out altogether (`Fight.is_visible_to_players`).
- An alias replaces the name and the portrait. `domain/fight/public_names.py` keeps numbers from revealing anyone.
- A secret condition is left out of the badges and gauges (`ConditionCatalogue.is_shown`). Damage that it dealt shows.
- An enemy's abilities, uses, counters, items, readied action and coming phases are never read here.
- An enemy's health and defences are shown only as far as the `Disclosure` allows.
- So are a defined game's own counters, and the states that are worked out from its stats (`Display.as_disclosed`).
- A ruleset takes the GM's own words, and changes that are yet to apply, out of its gauges (`Display.public_gauges`).

Before a fight gets here, `campaign/players/` hides that a hidden combatant's turn has begun. Its hits still show.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from gritkeeper.domain.commands.damage import ENVIRONMENT
from gritkeeper.domain.damage.receipt import LogLine, ReceiptStep
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.clocks import Clock
from gritkeeper.domain.fight.public_names import public_names, renumber_for_players
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import join_nonempty, name_of_group
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.campaign_rules import TurnOrderMode
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.ruleset.phases import reached_phases
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import unhurt_target
from gritkeeper.domain.views.player_badges import READIED, Badge, condition_badge
from gritkeeper.domain.views.player_moments import Moment, MomentKind
from gritkeeper.domain.views.player_turns import VisibleTurn, next_to_act, visible_turn

_MIN_HEALTH_FRACTION = {"Unhurt": 1, "Hurt": 0.5, "Badly hurt": 0.25, "Barely standing": 0}
HEALTH_WORDS = tuple(_MIN_HEALTH_FRACTION)  # from the best to the worst


class Disclosure(NamedTuple):
    """The GM's settings for how much the players see of an enemy. They see their own side in full."""

    health: str = "words"  # or "numbers", or "nothing"
    defences: str = "usual"  # all but the ruleset's `secret_gauges`; or "all", or "nothing"


@dataclass(frozen=True)
class VisibleCombatant:
    """All that the players may see of one combatant, or of one group."""

    name: str
    side: Side
    ruleset: str
    gauges: tuple[Gauge, ...]
    state: str  # its health in words, or how many of a group are standing
    reminder: str  # from `Display.player_reminder`
    badges: tuple[Badge, ...]
    portrait: str
    down: bool
    is_badly_hurt: bool  # health is shown in words, and is below half; never true of a group
    has_withdrawn: bool = False  # it has fled or surrendered, and `state` says which
    notes: tuple[str, ...] = ()  # such as the name of its phase, or "acts twice"
    leader: str = ""  # the name of the visible combatant whose companion it is
    acting: bool = False
    is_next: bool = False

    @property
    def description(self) -> str:
        badges = (badge.text for badge in self.badges)
        return join_nonempty("; ", *map(str, self.gauges), self.state, self.reminder, *self.notes, *badges)

    def __str__(self) -> str:
        return join_nonempty(": ", self.name, self.description)


class VisibleClock(NamedTuple):
    name: str
    filled: int
    size: int

    def __str__(self) -> str:
        return f"{self.name}: {self.filled} of {self.size}"


def open_clocks(clocks: Iterable[Clock]) -> tuple[VisibleClock, ...]:
    return tuple(VisibleClock(clock.name, clock.filled, clock.size) for clock in clocks if not clock.secret)


@dataclass(frozen=True)
class PlayerView:
    round: int = 0
    has_ended: bool = False
    combatants: tuple[VisibleCombatant, ...] = ()
    turn_note: str = ""  # follows the name of whoever acts: "interrupts", or "turn 2 of 2"
    clocks: tuple[VisibleClock, ...] = ()
    notices: tuple[str, ...] = ()  # the rolls and the notes that the GM has shown during this turn
    requests: tuple[str, ...] = ()  # what the players are being asked to roll

    def __str__(self) -> str:
        return "\n".join(map(str, (*self.requests, *self.notices, *self.clocks, *self.combatants)))


class PlayerPerspective:
    """A fight as the players may know it. Only the combatants in `names` are ever described."""

    def __init__(
        self, fight: Fight, rulesets: RulesetRegistry, disclosure: Disclosure, names: Mapping[int, str] | None = None
    ) -> None:
        """Give `names` only to save time, when an earlier perspective's are known to be still right."""
        if fight.is_prepared:  # show the numbers that the names will have once it begins
            tx = FightTransaction(fight, rulesets)
            renumber_for_players(tx, fight_is_beginning=True)
            fight = tx.fight
        self.fight, self._rulesets, self._disclosure = fight, rulesets, disclosure
        self.names = public_names(fight) if names is None else names

    @cached_property
    def turn(self) -> VisibleTurn:
        return visible_turn(self.fight)

    def view(self, mode: TurnOrderMode = "initiative") -> PlayerView:
        acting, up_next = set(self.turn.acting), next_to_act(self.fight, self._rulesets, self.turn, mode)
        combatants = tuple(
            replace(self._describe_group(group), acting=not acting.isdisjoint(group), is_next=up_next in group)
            for group in self._groups(self.names)
        )
        return PlayerView(self.fight.turn.round, self.fight.turn.ended, combatants, self._turn_note())

    def name_of_turn(self) -> str:
        """Return the name on the first card whose turn it is. Any other cards that share the turn are companions."""
        group = next(group for group in self._groups(self.names) if self.turn.takers[0] in group)
        return name_of_group([self.names[who] for who in group])

    def combatant(self, who: int) -> VisibleCombatant:
        return self._describe(who, self.fight.target(who))

    def moments(self, lines: Sequence[LogLine]) -> Iterator[Moment]:
        """Yield what the players may be told of the call-outs in these lines."""
        return (self._moment(line, call_out) for line in lines for call_out in self.call_outs(line))

    def call_outs(self, line: LogLine) -> list[str]:
        if line.who is None or line.who not in self.names:
            return []
        return [step.call_out for step in line.receipt if step.call_out and self._may_announce(line.who, line, step)]

    def _may_announce(self, who: int, line: LogLine, step: ReceiptStep) -> bool:
        is_about_health = step.layer in ("health", None)
        if status.is_down(self._rulesets, self.fight, who):  # announce that, and no breakthrough or phase on the way
            return is_about_health and line.event != "phase"
        return self.may_know(line, step)

    def may_know(self, line: LogLine, step: ReceiptStep) -> bool:
        """Return whether the settings let the players know of the step's call-out. Its combatant must be in sight."""
        assert line.who is not None
        who, is_about_health = line.who, step.layer in ("health", None)
        if self.fight.profiles[who].side.is_friendly or (step.layer is None and line.event != "hit"):
            return True
        secret_gauges = self._rulesets[self.fight.profiles[who].ruleset].display.secret_gauges
        if step.gauge in secret_gauges and self._disclosure.defences != "all":
            return False
        return (self._disclosure.health if is_about_health else self._disclosure.defences) != "nothing"

    def _moment(self, line: LogLine, call_out: str) -> Moment:
        assert line.who is not None
        name, by = self.names[line.who], self.names.get(line.attacker or 0)
        if line.event == "phase":
            return Moment(call_out, name, kind=MomentKind.PHASE)
        is_routine = _is_tick(line) and not self.fight.profiles[line.who].is_boss
        is_breakthrough = any(step.is_breakthrough and step.call_out == call_out for step in line.receipt)
        kind = MomentKind.BREAKTHROUGH if is_breakthrough and not is_routine else MomentKind.MINOR
        subject = f"{by} → {name}" if by and by != name else name
        return Moment(call_out, subject, self.combatant(line.who).reminder, kind)

    def _turn_note(self) -> str:
        if self.turn.interrupters:
            return "interrupts"
        turn_count = len(self.fight.slots_of(self.turn.takers[0])) if self.turn.takers else 1
        return f"turn {self.turn.number} of {turn_count}" if self.turn.number <= turn_count > 1 else ""

    def _groups(self, ids: Iterable[int]) -> list[list[int]]:
        """Return the members of each card. One that has changed sides leaves its group's card."""
        cards: dict[tuple[int, Side], list[int]] = {}
        for who in ids:
            cards.setdefault((self.fight.group_key(who) or who, self.fight.profiles[who].side), []).append(who)
        return list(cards.values())

    def _describe_group(self, members: Sequence[int]) -> VisibleCombatant:
        """Describe a group by its first standing member that looks hurt, or else by its first standing member."""
        if len(members) == 1:
            return self.combatant(members[0])
        standing = [who for who in members if status.is_standing(self._rulesets, self.fight, who)]
        candidates = standing or members
        representative = self.combatant(next(filter(self._looks_hurt, candidates), candidates[0]))
        name = name_of_group([self.names[who] for who in members])
        if representative.side.is_hazard:
            return replace(representative, name=name)
        withdrawn = Counter(filter(None, (self.fight.participants[who].withdrawn for who in members)))
        counts = [f"{len(standing)} standing" if standing else "", *(f"{n} {how}" for how, n in withdrawn.items())]
        return replace(
            representative,
            name=name,
            is_badly_hurt=False,
            state=join_nonempty(", ", *counts) or "All down",
            down=not (standing or withdrawn),
            has_withdrawn=bool(withdrawn) and not standing,
        )

    def _looks_hurt(self, who: int) -> bool:
        target = self.fight.target(who)
        unhurt = unhurt_target(self._rulesets[self.fight.profiles[who].ruleset], target)
        return target != unhurt and self._describe(who, target) != self._describe(who, unhurt)

    def _describe(self, who: int, actual: AnyTarget) -> VisibleCombatant:
        """The ruleset's display gets no secret condition, so that no warning, reminder or gauge gives one away."""
        fight, profile, participant = self.fight, self.fight.profiles[who], self.fight.participants[who]
        ruleset = self._rulesets[profile.ruleset]
        target = _without_secret_conditions(ruleset, actual)
        health, defences = Disclosure("numbers", "all") if profile.side.is_friendly else self._disclosure
        if profile.side.is_hazard:
            health = defences = "nothing"
        display = ruleset.display.as_disclosed(health, defences)

        def is_shown(gauge: Gauge) -> bool:
            if gauge.layer == "health":
                return health == "numbers"
            return defences == "all" or (defences == "usual" and gauge.id not in display.secret_gauges)

        gauges = tuple(filter(is_shown, display.public_gauges(target)))
        if health == "numbers" and all(gauge.layer != "health" for gauge in gauges):  # the game keeps it secret
            health = "words"
        is_down, fraction, state = ruleset.is_down(actual), display.health_fraction(target), ""
        has_withdrawn = bool(participant.withdrawn) and not is_down
        if is_down:
            state = display.down_state(target)
        elif participant.withdrawn:
            state = participant.withdrawn.capitalize()
        elif health != "numbers" and not ruleset.is_standing(actual):
            state = "Unconscious"
        elif health == "words":
            state = next(text for text, minimum in _MIN_HEALTH_FRACTION.items() if fraction >= minimum)
        warnings = display.warnings(target) if health == "numbers" and not has_withdrawn else ()
        facts = (*display.states(target), *(each.chip_text for each in display.counters(target))) if warnings else ()
        badges = [Badge(text, is_warning=True, is_prediction=text not in facts) for text in warnings]
        if participant.readied is not None and profile.side.is_friendly:
            badges.append(READIED)
        badges += [condition_badge(condition, profile, fight.turn.round) for condition in target.conditions]
        leader = self.names.get(participant.leader or 0, "")
        return VisibleCombatant(
            name=self.names[who],
            side=profile.side,
            ruleset=profile.ruleset,
            gauges=gauges,
            state=state,
            reminder="" if is_down or has_withdrawn or defences == "nothing" else display.player_reminder(target),
            badges=tuple(badges),
            portrait="" if participant.alias else profile.portrait,
            down=is_down,
            is_badly_hurt=health == "words" and fraction < _MIN_HEALTH_FRACTION["Hurt"],
            has_withdrawn=has_withdrawn,
            notes=() if is_down or has_withdrawn else self._notes(who, target),
            leader=leader,
        )

    def _notes(self, who: int, target: AnyTarget) -> tuple[str, ...]:
        fight, turn_count = self.fight, len(self.fight.slots_of(who))
        notes = (
            reached_phases(target)[-1].name if target.pools.phase and reached_phases(target) else "",
            {1: "", 2: "acts twice"}.get(turn_count, f"acts {turn_count} times"),
            "changed sides" if fight.participants[who].first_side else "",
        )
        return tuple(filter(None, notes))


def _is_tick(line: LogLine) -> bool:
    return line.event == "hit" and line.attacker is None and line.by != ENVIRONMENT


def _without_secret_conditions(ruleset: AnyRuleset, actual: AnyTarget) -> AnyTarget:
    """Return the combatant with only its shown conditions, and with no pool above the maximum that the players know."""
    shown = tuple(filter(ruleset.catalogue.is_shown, actual.conditions))
    if len(shown) == len(actual.conditions):
        return actual
    target = replace(actual, conditions=shown)
    return replace(target, pools=ruleset.within_limits(target)) if target.modifiers != actual.modifiers else target
