"""What the players may know of a fight. The player display, the handout and their log are all made from this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from gritkeeper.domain.damage.receipt import BREAKTHROUGH, LogLine, ReceiptStep
from gritkeeper.domain.fight import status
from gritkeeper.domain.fight.public_names import number_as_seen, public_names
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.fight.turn_order import waiting_combatants
from gritkeeper.domain.names import name_of_group
from gritkeeper.domain.profile import Side
from gritkeeper.domain.ruleset.actions import Target
from gritkeeper.domain.ruleset.gauges import Gauge
from gritkeeper.domain.ruleset.registry import RulesetRegistry

_HURT = ((1, "Unhurt"), (0.5, "Hurt"), (0.25, "Badly hurt"), (0, "Barely standing"))  # from this share of health


class Disclosure(NamedTuple):
    """How much of an enemy the players are told. Their own side they see in full."""

    health: str = "words"  # or "numbers", or "nothing"
    defences: str = "usual"  # or "all", or "nothing"


class Badge(NamedTuple):
    caption: str
    time_left: str = ""
    ticks: bool = False
    warns: bool = False
    predicts: bool = False  # it warns of what is about to happen, so it would soon be untrue on paper

    @property
    def text(self) -> str:
        return f"{self.caption} · {self.time_left}" if self.time_left else self.caption


@dataclass(frozen=True)
class VisibleCombatant:
    """A combatant, or a group by the first one standing that has been touched."""

    name: str
    side: Side
    ruleset: str
    gauges: tuple[Gauge, ...]
    state: str  # its health in words, or how many of a group stand
    reminder: str
    badges: tuple[Badge, ...]
    portrait: str
    down: bool
    dire: bool  # as `state` tells
    acting: bool = False
    is_next: bool = False

    @property
    def description(self) -> str:
        said = (*map(str, self.gauges), self.state, self.reminder, *(badge.text for badge in self.badges))
        return "; ".join(filter(None, said))

    def __str__(self) -> str:
        return f"{self.name}: {self.description}"


@dataclass(frozen=True)
class PlayerView:
    round: int = 0
    over: bool = False
    seen: tuple[VisibleCombatant, ...] = ()


class Moment(NamedTuple):
    word: str
    said: str
    reminder: str = ""

    @property
    def is_great(self) -> bool:
        return self.word == BREAKTHROUGH


class PlayerPerspective:
    """`names` holds those in sight, by id. Nothing is told of anyone else."""

    def __init__(self, fight: Fight, rulesets: RulesetRegistry, disclosure: Disclosure) -> None:
        if fight.prepared:  # numbered as it will be when it begins
            number_as_seen(tx := FightTransaction(fight, rulesets), begins=True)
            fight = tx.fight
        self.fight, self._rulesets, self._disclosure = fight, rulesets, disclosure
        self.names = public_names(fight)

    def view(self) -> PlayerView:
        fight = self.fight
        groups = fight.in_groups(self.names)
        acting = self.acting()
        following = self._next(acting)
        seen = (replace(self._group(group), acting=group == acting, is_next=following in group) for group in groups)
        return PlayerView(fight.turn.round, fight.turn.ended, tuple(seen))

    def acting(self) -> list[int]:
        """Return those in sight of the group whose turn it is."""
        return next((group for group in self.fight.in_groups(self.names) if any(map(self.fight.is_acting, group))), [])

    def combatant(self, who: int) -> VisibleCombatant:
        return self._described(who, self._target(who))

    def moment(self, lines: Sequence[LogLine]) -> Moment | None:
        """Return the moment among these lines that is most worth a cheer."""
        moments = [self._moment(line, word) for line in lines for word in self.call_outs(line)]
        return max(reversed(moments), key=lambda moment: moment.is_great, default=None)

    def call_outs(self, line: LogLine) -> list[str]:
        if line.who is None or line.who not in self.names:
            return []
        return [step.call_out for step in line.receipt if step.call_out and self._is_told(line.who, line, step)]

    def _is_told(self, who: int, line: LogLine, step: ReceiptStep) -> bool:
        if status.is_down(self._rulesets, self.fight, who):  # that is the news, and not the breakthrough on the way
            return step.layer in ("health", None)
        if self.fight.profiles[who].side.is_friendly or (step.layer is None and line.event != "hit"):
            return True
        return (self._disclosure.health if step.layer in ("health", None) else self._disclosure.defences) != "nothing"

    def _moment(self, line: LogLine, word: str) -> Moment:
        assert line.who is not None
        name, by = self.names[line.who], self.names.get(line.attacker or 0)
        return Moment(word, f"{by} → {name}" if by and by != name else name, self.combatant(line.who).reminder)

    def _next(self, acting: Sequence[int]) -> int | None:
        fight = self.fight
        if not fight.begun or fight.turn.ended:
            return None
        due = (who for who in (*waiting_combatants(fight), *fight.lineup) if who in self.names and who not in acting)
        return next((who for who in due if not status.loses_turn(self._rulesets, fight, who)), None)

    def _group(self, members: Sequence[int]) -> VisibleCombatant:
        if len(members) == 1:
            return self.combatant(members[0])
        standing = [who for who in members if status.is_standing(self._rulesets, self.fight, who)]
        candidates = standing or members
        face = self.combatant(next(filter(self._looks_touched, candidates), candidates[0]))
        name = name_of_group([self.names[who] for who in members])
        state = f"{len(standing)} standing" if standing else "All down"
        return replace(face, name=name, dire=False, state=state, down=not standing)

    def _looks_touched(self, who: int) -> bool:
        target = self._target(who)
        ruleset = self._rulesets[self.fight.profiles[who].ruleset]
        whole = replace(target, pools=ruleset.initial_pools(target.stats), conditions=())
        return target != whole and self._described(who, target) != self._described(who, whole)

    def _target(self, who: int) -> Target[Any, Any]:
        """Leave the secret conditions out before the ruleset is asked, so that no warning or gauge tells of them."""
        target, game = self.fight.target(who), self._rulesets[self.fight.profiles[who].ruleset]
        return replace(target, conditions=tuple(filter(game.catalogue.is_shown, target.conditions)))

    def _described(self, who: int, target: Target[Any, Any]) -> VisibleCombatant:
        fight, (health, defences) = self.fight, self._disclosure
        profile = fight.profiles[who]
        ruleset = self._rulesets[profile.ruleset]
        if profile.side.is_friendly:
            health, defences = "numbers", "all"

        def is_told(gauge: Gauge) -> bool:
            if gauge.layer == "health":
                return health == "numbers"
            return defences == "all" or (defences == "usual" and gauge.id not in ruleset.display.secret_gauges)

        down, left = ruleset.is_down(target), ruleset.display.health_fraction(target)
        state = next(word for least, word in _HURT if left >= least) if health == "words" else ""
        if down:
            state = ruleset.display.down_state(target)
        elif health != "numbers" and not ruleset.is_standing(target):
            state = "Unconscious"
        warnings = ruleset.display.warnings(target) if health == "numbers" else ()
        badges = [Badge(each, warns=True, predicts=each not in ruleset.display.states(target)) for each in warnings]
        badges += [Badge(each.caption, each.time_left(fight.turn.round), bool(each.tick)) for each in target.conditions]
        return VisibleCombatant(
            name=self.names[who],
            side=profile.side,
            ruleset=profile.ruleset,
            gauges=tuple(filter(is_told, ruleset.display.public_gauges(target))),
            state=state,
            reminder="" if down or defences == "nothing" else ruleset.display.player_reminder(target),
            badges=tuple(badges),
            portrait="" if fight.participants[who].alias else profile.portrait,
            down=down,
            dire=health == "words" and left < _HURT[1][0],
        )
