"""Commands that apply, change and clear conditions."""

from typing import Self

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.damage.hit import DamageType
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.ruleset.actions import Afflicted
from gritkeeper.domain.ruleset.conditions import Condition, Duration
from gritkeeper.domain.values import Label, Name, Refusal, Whole, but


def afflict(
    play: Play,
    who: int,
    name: str,
    by: int | None,
    amount: int | None = None,
    duration: Duration | None = None,
    tag: str | None = None,
    shown: bool | None = None,
) -> None:
    kind = play.game(who).condition_kind(name)
    if shown is None and any(each.is_named(kind.name) and each.shown is False for each in play.conditions(who)):
        shown = False  # applying a secret again does not give it away
    source = "" if by in (None, who) else play.name(by)
    condition = but(kind.borne(amount), source=source, by=by if source else None, tag=tag, shown=shown)
    if not (play.game(who).is_shown(condition) or play.games.rules.format_1_rulings):
        condition = but(condition, shown=False)  # so that no later change to the catalogue gives it away
    condition = _timed(play, who, condition, duration or Duration(turns=kind.turns))
    outcome = play.resolve(who, Afflicted(condition=condition))
    if outcome.landed:
        kept = (other for other in play.conditions(who) if kind.stacks or not other.is_named(kind.name))
        play.bear(who, [*kept, condition])
    play.log_outcome(who, condition.chip(play.fight.turn.round), outcome, by=source)


def inflict(play: Play, who: int, written: str, by: int | None) -> None:
    """Apply an attack's condition. One that needs an amount, where the attack gives none, gets 1."""
    kind, amount, tag = play.game(who).read_condition(written)
    if kind.lacks(amount, tag) == "amount" and not play.games.rules.format_1_rulings:
        amount = 1
    afflict(play, who, kind.name, by, amount, tag=tag)


def end_with_rest(play: Play, who: int) -> None:
    game, conditions = play.game(who), play.conditions(who)
    ended = [each for each in conditions if not each.payload and game.condition_kind(each.name).ends_on_rest]
    play.bear(who, (each for each in conditions if each not in ended))
    for condition in ended:
        play.log(who, f"{condition.caption} ends")


def _timed(play: Play, who: int, condition: Condition, duration: Duration) -> Condition:
    if duration.anchor is not None and duration.anchor not in play.fight.seats:
        raise Refusal("The combatant whose turns would count is no longer in the fight.")
    return condition.lasting(duration, who, play.fight.turn.round)


class Afflict(Command, stored_as="Afflict"):
    targets: tuple[int, ...]
    name: Name
    amount: Whole | None = None
    duration: Duration | None = None  # the catalogue's, if none
    by: int | None = None
    tag: DamageType | None = None
    shown: bool | None = None  # to the players; the catalogue's choice, if none

    def play(self, play: Play) -> str:
        targets = play.names(self.targets)
        for who in self.targets:
            afflict(play, who, self.name, self.by, self.amount, self.duration, self.tag, self.shown)
        return f"{self.name} on {targets}"


class _OnOneCondition(Command):
    """It goes by name: after a correction, another condition may have its place."""

    who: int
    name: str
    stack: int = 0  # among those of that name

    @classmethod
    def at(cls, fight: Fight, who: int, place: int, **rest: object) -> Self:
        names = [condition.name for condition in fight.borne[who].conditions]
        return cls.model_validate(
            {"who": who, "name": names[place], "stack": names[:place].count(names[place]), **rest}
        )

    def _place(self, play: Play) -> int:
        bearer = play.name(self.who)
        places = [at for at, condition in enumerate(play.conditions(self.who)) if condition.name == self.name]
        if not 0 <= self.stack < len(places):
            raise Refusal(f"{bearer} no longer has that condition.")
        return places[self.stack]


class ChangeCondition(_OnOneCondition, stored_as="ChangeCondition"):
    """Unlike applying it again, this keeps its place in the order of ticks."""

    amount: Whole | None = None
    duration: Duration | None = None  # as it is, if none
    shown: bool | None = None  # to the players; as it is, if none

    def play(self, play: Play) -> str:
        place, conditions = self._place(play), list(play.conditions(self.who))
        changed = conditions[place].of_amount(self.amount)
        if not changed.tick and not changed.payload:  # an amount makes some kinds tick
            changed = but(changed, tick=play.game(self.who).condition_kind(changed.name).borne(self.amount).tick)
        if self.duration:
            changed = _timed(play, self.who, changed, self.duration)
        said = f"now {changed.chip(play.fight.turn.round)}"
        if self.shown is not None:
            changed = but(changed, shown=self.shown)
            said += ", shown to the players" if self.shown else ", secret"
        conditions[place] = changed
        receipt = play.resolve(self.who, Afflicted(condition=changed, is_new=False)).receipt
        play.bear(self.who, conditions)
        play.log(self.who, said, receipt)
        return f"change {changed.name} on {play.name(self.who)}"


class ClearOne(_OnOneCondition, stored_as="ClearOne"):
    """One stack of a condition, or a timed ability."""

    def play(self, play: Play) -> str:
        place = self._place(play)
        play.bear(self.who, (each for at, each in enumerate(play.conditions(self.who)) if at != place))
        play.log(self.who, f"{self.name} cleared")
        return f"clear {self.name} from {play.name(self.who)}"


class Clear(Command, stored_as="Clear"):
    """Every stack."""

    who: int
    name: Name
    remedy: Label = ""  # what ended it, such as "Stand up"

    def play(self, play: Play) -> str:
        bearer = play.name(self.who)
        conditions = play.conditions(self.who)
        kept = [condition for condition in conditions if not condition.is_named(self.name)]
        play.bear(self.who, kept)
        cleared = f"{self.remedy}: {self.name} ends" if self.remedy else f"{self.name} cleared"
        play.log(self.who, cleared if len(kept) < len(conditions) else f"was not {self.name}")
        return f"clear {self.name} from {bearer}"
