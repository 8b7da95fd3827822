"""Commands that apply, change and clear conditions."""

from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.conditions import Condition, Duration
from gritkeeper.domain.hit import Part
from gritkeeper.domain.play import Play
from gritkeeper.domain.values import Name, Refusal, Whole


def afflict(
    play: Play, who: int, name: str, amount: int | None = None, duration: Duration | None = None, by: int | None = None
) -> None:
    kind = play.game(who).condition_kind(name)
    source = "" if by in (None, who) else play.name(by)
    tick = None if kind.tick is None else Part(amount=kind.tick, type=kind.type)
    condition = Condition(name=kind.name, tick=tick, source=source).of_amount(amount)
    condition = _timed(play, who, condition, duration or Duration(turns=kind.turns))
    play.bear(who, [*(other for other in play.conditions(who) if not other.is_named(name)), condition])
    play.log(who, condition.chip(play.fight.turn.round), by=source)


def _timed(play: Play, who: int, condition: Condition, duration: Duration) -> Condition:
    if duration.anchor is not None and duration.anchor not in play.fight.seats:
        raise Refusal("The combatant whose turns would count is no longer in the fight.")
    return condition.lasting(duration, who, play.fight.turn.round)


class Afflict(Command):
    targets: tuple[int, ...]
    name: Name
    amount: Whole | None = None
    duration: Duration | None = None  # the catalogue's, if none
    by: int | None = None

    def play(self, play: Play) -> str:
        targets = play.names(self.targets)
        for who in self.targets:
            afflict(play, who, self.name, self.amount, self.duration, self.by)
        return f"{self.name} on {targets}"


class ChangeCondition(Command):
    """Unlike applying it again, this keeps its place in the order of ticks."""

    who: int
    place: int
    amount: Whole | None = None
    duration: Duration | None = None  # as it is, if none

    def play(self, play: Play) -> str:
        name = play.name(self.who)
        conditions = list(play.conditions(self.who))
        if not 0 <= self.place < len(conditions):
            raise Refusal(f"{name} no longer has that condition.")
        changed = conditions[self.place].of_amount(self.amount)
        if self.duration:
            changed = _timed(play, self.who, changed, self.duration)
        conditions[self.place] = changed
        play.bear(self.who, conditions)
        play.log(self.who, f"now {changed.chip(play.fight.turn.round)}")
        return f"change {changed.name} on {name}"


class Clear(Command):
    who: int
    name: Name

    def play(self, play: Play) -> str:
        bearer = play.name(self.who)
        conditions = play.conditions(self.who)
        kept = [condition for condition in conditions if not condition.is_named(self.name)]
        play.bear(self.who, kept)
        play.log(self.who, f"{self.name} cleared" if len(kept) < len(conditions) else f"was not {self.name}")
        return f"clear {self.name} from {bearer}"
