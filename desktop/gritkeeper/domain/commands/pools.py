"""Commands that a ruleset resolves: hits, healing, its own actions, and numbers set by hand."""

from gritkeeper.domain import hit as hits
from gritkeeper.domain.commands.afflictions import afflict
from gritkeeper.domain.commands.command import Command
from gritkeeper.domain.gauge import Dial
from gritkeeper.domain.hit import Hit
from gritkeeper.domain.play import Play
from gritkeeper.domain.receipt import Receipt, Step
from gritkeeper.domain.ruleset import Inputs, SetByHand
from gritkeeper.domain.values import Refusal, Value

ENVIRONMENT = "Environment"


class Aim(Value):
    who: int
    half: bool = False
    inputs: Inputs = {}  # what else its ruleset's damage takes


class Strike(Command):
    """One roll, and a hit of it on each target."""

    aims: tuple[Aim, ...]
    hit: Hit
    by: int | None = None
    weapon: str = ""
    inflicts: str = ""
    rolled: str = ""

    def play(self, play: Play) -> str:
        targets = play.names([aim.who for aim in self.aims])
        attacker = ENVIRONMENT if self.by is None else play.name(self.by)
        if self.by is not None and self.weapon:
            play.set_seat(self.by, weapon=self.weapon)
        for aim in self.aims:
            self._land(play, aim, attacker)
        return f"{hits.in_words(self.hit)} to {targets}"

    def _land(self, play: Play, aim: Aim, attacker: str) -> None:
        hit = hits.halved(self.hit) if aim.half else self.hit
        model = play.game(aim.who).ruleset.actions["damage"].model
        outcome = play.resolve(aim.who, model.model_validate({**aim.inputs, "hit": hit}), self.by)
        receipt = outcome.receipt
        if aim.half:
            spared = hits.total(self.hit) - hits.total(hit)
            left = hits.in_words(hit)
            receipt = (Step(rule="Half", points=spared, text=f"leaves {left}", brief=f"halved to {left}"), *receipt)
        what = ", ".join(filter(None, (self.weapon, hits.in_words(self.hit))))
        play.log(aim.who, what, receipt, "hit", attacker, self.rolled)
        if self.inflicts and outcome.landed:
            afflict(play, aim.who, self.inflicts, by=self.by)


class Act(Command):
    """Any action of the targets' rulesets but damage."""

    action: str
    targets: tuple[int, ...]
    inputs: Inputs = {}
    rolled: str = ""

    def play(self, play: Play) -> str:
        targets = play.names(self.targets)
        for who in self.targets:
            kind = play.game(who).ruleset.actions.get(self.action)
            if kind is None:
                raise Refusal(f"The ruleset of {play.name(who)} has no {self.action}.")
            outcome = play.resolve(who, kind.model.model_validate(self.inputs))
            play.log(who, kind.label.lower(), outcome.receipt, rolled=self.rolled)
        return f"{self.action} {targets}"


class SetDials(Command):
    who: int
    dials: dict[str, int]  # those that the GM changed, by label

    def play(self, play: Play) -> str:
        name = play.name(self.who)
        before = dials_of(play, self.who)
        for label, value in self.dials.items():
            if label not in before:
                raise Refusal(f"{name} has no {label}.")
            if not 0 <= value <= before[label].most:
                raise Refusal(f"{label} must be from 0 to {before[label].most:,}.", label)
        wanted = {label: dial.value for label, dial in before.items()} | self.dials
        receipt = play.resolve(self.who, SetByHand(dials=wanted)).receipt
        play.log(self.who, "set by hand", (*dials_moved(before, dials_of(play, self.who)), *receipt))
        return f"set {name} by hand"


def dials_of(play: Play, who: int) -> dict[str, Dial]:
    return {dial.label: dial for dial in play.game(who).ruleset.dials(play.fight.target(who))}


def dials_moved(before: dict[str, Dial], after: dict[str, Dial]) -> Receipt:
    return tuple(
        Step(
            rule=label,
            layer=new.layer,
            before=old.value,
            after=new.value,
            text=f"{old.value} → {new.value}",
            brief=f"{label} {old.value} → {new.value}",
        )
        for label, new in after.items()
        if (old := before.get(label)) and old.value != new.value
    )
