"""Decides what is hidden from the players. The player display, the handout and the players' log are made from this.

- A combatant that is hidden, or has not arrived, is left out altogether (`Fight.is_visible_to_players`).
- An alias replaces the name and the portrait. `domain/fight/public_names.py` keeps numbers from revealing anyone.
- A secret condition is left out of the badges and gauges (`ConditionCatalogue.is_shown`). Damage that it dealt shows.
- An enemy's health and defences are shown only as far as the `Disclosure` allows.
- A ruleset takes the GM's own words, and changes that are yet to apply, out of its gauges (`Display.public_gauges`).

Before a fight gets here, `campaign/players/` hides that a hidden combatant's turn has begun. Its hits still show.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import BREAKTHROUGH, LogLine, ReceiptStep
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.public_names import public_names, renumber_for_players
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import waiting_combatants
from gritkeeper.domain.names import join_nonempty, name_of_group
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import unhurt_target

_MIN_HEALTH_FRACTION = {"Unhurt": 1, "Hurt": 0.5, "Badly hurt": 0.25, "Barely standing": 0}


class Disclosure(NamedTuple):
    """The GM's settings for how much the players see of an enemy. They see their own side in full."""

    health: str = "words"  # or "numbers", or "nothing"
    defences: str = "usual"  # all but the ruleset's `secret_gauges`; or "all", or "nothing"


class Badge(NamedTuple):
    """A condition or a warning on a combatant's card."""

    caption: str
    time_left: str = ""
    deals_damage: bool = False
    is_warning: bool = False
    is_prediction: bool = False  # it warns of what is about to happen, so paper leaves it out

    @property
    def text(self) -> str:
        return f"{self.caption} · {self.time_left}" if self.time_left else self.caption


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
    acting: bool = False
    is_next: bool = False

    @property
    def description(self) -> str:
        badges = (badge.text for badge in self.badges)
        return join_nonempty("; ", *map(str, self.gauges), self.state, self.reminder, *badges)

    def __str__(self) -> str:
        return f"{self.name}: {self.description}"


@dataclass(frozen=True)
class PlayerView:
    round: int = 0
    has_ended: bool = False
    combatants: tuple[VisibleCombatant, ...] = ()


class Moment(NamedTuple):
    """An event that the player display announces in a banner."""

    call_out: str  # such as "breakthrough"
    subject: str  # "Goblin", or "Ana → Goblin"
    reminder: str = ""

    @property
    def is_breakthrough(self) -> bool:
        return self.call_out == BREAKTHROUGH


class PlayerPerspective:
    """A fight as the players may know it. Only the combatants in `names` are ever described."""

    def __init__(self, fight: Fight, rulesets: RulesetRegistry, disclosure: Disclosure) -> None:
        if fight.is_prepared:  # show the numbers that the names will have once it begins
            tx = FightTransaction(fight, rulesets)
            renumber_for_players(tx, fight_is_beginning=True)
            fight = tx.fight
        self.fight, self._rulesets, self._disclosure = fight, rulesets, disclosure
        self.names = public_names(fight)

    def view(self) -> PlayerView:
        acting = self.acting()
        up_next = self._next_to_act(acting)
        combatants = tuple(
            replace(self._describe_group(group), acting=group == acting, is_next=up_next in group)
            for group in self.fight.split_by_group(self.names)
        )
        return PlayerView(self.fight.turn.round, self.fight.turn.ended, combatants)

    def acting(self) -> list[int]:
        """Return the visible members of the group whose turn it is."""
        groups = self.fight.split_by_group(self.names)
        return next((group for group in groups if any(map(self.fight.is_acting, group))), [])

    def combatant(self, who: int) -> VisibleCombatant:
        return self._describe(who, self._without_secret_conditions(who))

    def best_moment(self, lines: Sequence[LogLine]) -> Moment | None:
        """Return the last breakthrough in these lines that the players may see, or else the last such call-out."""
        moments = [self._moment(line, call_out) for line in lines for call_out in self.call_outs(line)]
        return max(reversed(moments), key=lambda moment: moment.is_breakthrough, default=None)

    def call_outs(self, line: LogLine) -> list[str]:
        if line.who is None or line.who not in self.names:
            return []
        return [step.call_out for step in line.receipt if step.call_out and self._may_announce(line.who, line, step)]

    def _may_announce(self, who: int, line: LogLine, step: ReceiptStep) -> bool:
        is_about_health = step.layer in ("health", None)
        if status.is_down(self._rulesets, self.fight, who):  # announce that, and not a breakthrough on the way
            return is_about_health
        if self.fight.profiles[who].side.is_friendly or (step.layer is None and line.event != "hit"):
            return True
        return (self._disclosure.health if is_about_health else self._disclosure.defences) != "nothing"

    def _moment(self, line: LogLine, call_out: str) -> Moment:
        assert line.who is not None
        name, by = self.names[line.who], self.names.get(line.attacker or 0)
        return Moment(call_out, f"{by} → {name}" if by and by != name else name, self.combatant(line.who).reminder)

    def _next_to_act(self, acting: Sequence[int]) -> int | None:
        fight = self.fight
        if not fight.is_running:
            return None
        due = (who for who in (*waiting_combatants(fight), *fight.lineup) if who in self.names and who not in acting)
        return next((who for who in due if not status.loses_turn(self._rulesets, fight, who)), None)

    def _describe_group(self, members: Sequence[int]) -> VisibleCombatant:
        """Describe a group by its first standing member that looks hurt, or else by its first standing member."""
        if len(members) == 1:
            return self.combatant(members[0])
        standing = [who for who in members if status.is_standing(self._rulesets, self.fight, who)]
        candidates = standing or members
        representative = self.combatant(next(filter(self._looks_hurt, candidates), candidates[0]))
        name = name_of_group([self.names[who] for who in members])
        state = f"{len(standing)} standing" if standing else "All down"
        return replace(representative, name=name, is_badly_hurt=False, state=state, down=not standing)

    def _looks_hurt(self, who: int) -> bool:
        target = self._without_secret_conditions(who)
        unhurt = unhurt_target(self._rulesets[self.fight.profiles[who].ruleset], target)
        return target != unhurt and self._describe(who, target) != self._describe(who, unhurt)

    def _without_secret_conditions(self, who: int) -> AnyTarget:
        """Return the target to give to the ruleset's display, so that no warning or gauge gives a secret away."""
        target, ruleset = self.fight.target(who), self._rulesets[self.fight.profiles[who].ruleset]
        return replace(target, conditions=tuple(filter(ruleset.catalogue.is_shown, target.conditions)))

    def _describe(self, who: int, target: AnyTarget) -> VisibleCombatant:
        fight, profile = self.fight, self.fight.profiles[who]
        ruleset = self._rulesets[profile.ruleset]
        display = ruleset.display
        health, defences = Disclosure("numbers", "all") if profile.side.is_friendly else self._disclosure

        def is_shown(gauge: Gauge) -> bool:
            if gauge.layer == "health":
                return health == "numbers"
            return defences == "all" or (defences == "usual" and gauge.id not in display.secret_gauges)

        is_down, fraction, state = ruleset.is_down(target), display.health_fraction(target), ""
        if is_down:
            state = display.down_state(target)
        elif health != "numbers" and not ruleset.is_standing(target):
            state = "Unconscious"
        elif health == "words":
            state = next(text for text, minimum in _MIN_HEALTH_FRACTION.items() if fraction >= minimum)
        warnings = display.warnings(target) if health == "numbers" else ()
        badges = [Badge(text, is_warning=True, is_prediction=text not in display.states(target)) for text in warnings]
        for condition in target.conditions:
            badges.append(Badge(condition.caption, condition.time_left(fight.turn.round), bool(condition.tick)))
        return VisibleCombatant(
            name=self.names[who],
            side=profile.side,
            ruleset=profile.ruleset,
            gauges=tuple(filter(is_shown, display.public_gauges(target))),
            state=state,
            reminder="" if is_down or defences == "nothing" else display.player_reminder(target),
            badges=tuple(badges),
            portrait="" if fight.participants[who].alias else profile.portrait,
            down=is_down,
            is_badly_hurt=health == "words" and fraction < _MIN_HEALTH_FRACTION["Hurt"],
        )
