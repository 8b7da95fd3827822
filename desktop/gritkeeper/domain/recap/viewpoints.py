"""What the GM, and what the players, can know of a fight at one moment."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from gritkeeper.domain.damage.receipt import LogLine, ReceiptStep
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.recap.chronicle import CastMember, Fate, HitSize, PartyState
from gritkeeper.domain.ruleset.gauges import BoxesGauge, Gauge
from gritkeeper.domain.ruleset.phases import reached_phases
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.views.player_view import HEALTH_WORDS, Disclosure, PlayerPerspective
from gritkeeper.domain.views.summary import hit_figures

_MIN_WORDS_FALLEN = 2  # any hit takes an enemy from one word for its health to the next


class Viewpoint(ABC):
    """Ask it only about the combatants in `names`."""

    fight: Fight
    rulesets: RulesetRegistry
    names: Mapping[int, str]
    knows_of_early_hits = False  # those that were dealt before the fight began

    @abstractmethod
    def at(self, fight: Fight, names: Mapping[int, str] | None = None) -> Self:
        """Return the same audience's viewpoint of a later state. Give `names` if they cannot have changed."""

    @abstractmethod
    def can_see(self, fight: Fight) -> bool:
        """Return whether the audience has anything to know yet of a fight in that state."""

    def fate(self, who: int) -> Fate:
        """The players always see this, whatever the settings."""
        ruleset, target = self.rulesets[self.fight.profiles[who].ruleset], self.fight.target(who)
        if target.side.is_hazard:
            return "standing"
        if ruleset.is_down(target):
            return "dead" if ruleset.is_dead(target) else "down"
        return self.fight.participants[who].withdrawn or ("standing" if ruleset.is_standing(target) else "down")

    def phase(self, who: int) -> str:
        """Return the name of its latest phase, which the card of one who is standing shows too."""
        phases = reached_phases(self.fight.target(who)) if self.fight.pools[who].phase else []
        return phases[-1].name if phases else ""

    def breaches(self, line: LogLine) -> Iterator[ReceiptStep]:
        """Yield the steps of the line in which a defence gave way."""
        return (step for step in line.receipt if step.call_out and step.layer in ("guard", "armor"))

    def knows_of_clock(self, line: LogLine) -> bool:
        return True

    def alias(self, who: int) -> str:
        """Return the name that the players know it by, if the audience knows that to be a false one."""
        return self.fight.participants[who].alias

    @abstractmethod
    def hit_size(self, before: Self, who: int, lines: Sequence[LogLine], hits_taken: int) -> HitSize | None:
        """Measure the hit that these lines tell of. With it, the target has taken `hits_taken` in the whole fight."""

    @abstractmethod
    def party_state(self, who: int, member: CastMember) -> PartyState: ...


class GmViewpoint(Viewpoint):
    knows_of_early_hits = True

    def __init__(self, fight: Fight, rulesets: RulesetRegistry, names: Mapping[int, str] | None = None) -> None:
        self.fight, self.rulesets = fight, rulesets
        if names is None:
            names = {who: fight.profiles[who].name for who in fight.lineup if fight.has_arrived(who)}
        self.names = names

    def at(self, fight: Fight, names: Mapping[int, str] | None = None) -> Self:
        return type(self)(fight, self.rulesets, names)

    def can_see(self, fight: Fight) -> bool:
        return not fight.is_prepared

    def hit_size(self, before: Self, who: int, lines: Sequence[LogLine], hits_taken: int) -> HitSize | None:
        damage = max((damage for damage, _ in map(hit_figures, lines)), default=0)
        return HitSize((damage,), damage) if damage else None

    def party_state(self, who: int, member: CastMember) -> PartyState:
        display, target = self.rulesets[self.fight.profiles[who].ruleset].display, self.fight.target(who)
        conditions = tuple(condition.caption for condition in target.conditions)
        return PartyState(member, display.gauges(target), display.states(target), conditions)


class PlayersViewpoint(Viewpoint):
    """It knows a hit only by what changed on the target's card. The damage would give away health and defences."""

    def __init__(
        self, fight: Fight, rulesets: RulesetRegistry, disclosure: Disclosure, names: Mapping[int, str] | None = None
    ) -> None:
        self._perspective, self._disclosure = PlayerPerspective(fight, rulesets, disclosure, names), disclosure
        self.fight, self.rulesets, self.names = fight, rulesets, self._perspective.names

    def at(self, fight: Fight, names: Mapping[int, str] | None = None) -> Self:
        return type(self)(fight, self.rulesets, self._disclosure, names)

    def can_see(self, fight: Fight) -> bool:
        return fight.is_running

    def breaches(self, line: LogLine) -> Iterator[ReceiptStep]:
        return (step for step in super().breaches(line) if self._perspective.may_know(line, step))

    def knows_of_clock(self, line: LogLine) -> bool:
        return line.is_public

    def alias(self, who: int) -> str:
        return ""

    def hit_size(self, before: Self, who: int, lines: Sequence[LogLine], hits_taken: int) -> HitSize | None:
        if before.fate(who) != "standing":
            return None
        was, now = before._perspective.combatant(who), self._perspective.combatant(who)
        earlier = {gauge.id: gauge for gauge in was.gauges if gauge.layer == "health"}
        if earlier:
            return _health_lost([(earlier[gauge.id], gauge) for gauge in now.gauges if gauge.id in earlier])
        if was.state not in HEALTH_WORDS or not (now.down or now.state in HEALTH_WORDS):
            return None
        fallen = (len(HEALTH_WORDS) if now.down else HEALTH_WORDS.index(now.state)) - HEALTH_WORDS.index(was.state)
        words = was.state, "" if now.down else now.state
        # Words do not say how large an enemy is, but the number of hits that it took to fell does.
        effort = hits_taken if now.down and hits_taken > 1 else 0
        return HitSize((0, effort, fallen), health_words=words) if effort or fallen >= _MIN_WORDS_FALLEN else None

    def party_state(self, who: int, member: CastMember) -> PartyState:
        visible = self._perspective.combatant(who)
        states = tuple(badge.caption for badge in visible.badges if badge.is_warning and not badge.is_prediction)
        conditions = tuple(badge.caption for badge in visible.badges if badge.is_condition)
        return PartyState(member, visible.gauges, states, conditions)


def _health_lost(gauges: Sequence[tuple[Gauge, Gauge]]) -> HitSize | None:
    """Compare each gauge with what it was. One wound outranks any number of points."""
    losses, wounds, points = [], 0, 0
    for was, now in gauges:
        counts_harm = isinstance(now, BoxesGauge) and now.counts_harm
        lost = now.value - was.value if counts_harm else was.value - now.value
        if lost > 0 and now.layer == "health":
            losses.append((lost, now.label))
            wounds, points = (wounds + lost, points) if counts_harm else (wounds, points + lost)
    return HitSize((1, wounds, points), losses=tuple(losses)) if losses else None
