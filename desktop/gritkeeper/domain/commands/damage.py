"""Commands that a ruleset resolves: hits, healing, its own actions, and numbers set by hand."""

from dataclasses import replace
from typing import ClassVar

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.conditions import end_with_rest, inflict
from gritkeeper.domain.commands.effects import enact
from gritkeeper.domain.damage import hit as hits
from gritkeeper.domain.damage.arithmetic import halve, moved, remark
from gritkeeper.domain.damage.hit import Hit
from gritkeeper.domain.damage.receipt import Receipt
from gritkeeper.domain.fight.transaction import Play
from gritkeeper.domain.ruleset.actions import ActionKind, Attacked, SetByHand
from gritkeeper.domain.ruleset.gauges import Dial
from gritkeeper.domain.statblock import left_so
from gritkeeper.domain.values import Inputs, Refusal, Value

ENVIRONMENT = "Environment"


class Aim(Value):
    who: int
    half: bool = False
    action: str = "damage"
    inputs: Inputs = {}  # what else that action takes
    inflicts: str = ""
    rolled: str = ""  # the faces of any dice that the app threw for the inputs


def _kind(play: Play, who: int, action: str) -> ActionKind:
    kind = play.game(who).ruleset.actions.get(action)
    if kind is None:
        raise Refusal(f"The ruleset of {play.name(who)} has no {action}.")
    return kind


class Strike(Command, stored_as="Strike"):
    """One roll, and a hit of it on each target."""

    aims: tuple[Aim, ...]
    hit: Hit
    by: int | None = None
    weapon: str = ""
    rolled: str = ""

    def play(self, play: Play) -> str:
        targets = play.names([aim.who for aim in self.aims])
        attacker = ENVIRONMENT if self.by is None else play.name(self.by)
        if self.by is not None and self.weapon:
            play.set_seat(self.by, weapon=self.weapon)
        if self.by is not None and (self.weapon or any(aim.action != "damage" for aim in self.aims)):
            play.resolve(self.by, Attacked())
        for aim in self.aims:
            self._land(play, aim, attacker)
        return f"{hits.in_words(self.hit)} to {targets}"

    def _land(self, play: Play, aim: Aim, attacker: str) -> None:
        kind = _kind(play, aim.who, aim.action)
        inputs: dict[str, object] = {**aim.inputs, "hit": self.hit}
        halving: Receipt = ()
        if aim.half and kind.is_total:
            inputs["half"] = True
        elif aim.half:
            inputs["hit"], halving = halve(self.hit)
        outcome = play.resolve(aim.who, kind.model.model_validate(inputs), self.by)
        unrolled = not (outcome.landed or hits.total(self.hit))  # a miss, whose damage nobody rolled
        what = ", ".join(filter(None, (self.weapon, "" if unrolled else hits.in_words(self.hit)))) or "attack"
        rolled = "; ".join(filter(None, (aim.rolled, self.rolled)))
        told = replace(outcome, receipt=(*halving, *outcome.receipt))
        play.log_outcome(aim.who, what, told, "hit", by=attacker, attacker=self.by, rolled=rolled)
        enact(play, aim.who, outcome.effects, self.by)
        if aim.inflicts and outcome.landed:
            inflict(play, aim.who, aim.inflicts, self.by)


class Act(Command, stored_as="Act"):
    """Any action of the targets' rulesets that is no hit. It is refused only if it is for all of them."""

    action: str
    targets: tuple[int, ...]
    inputs: Inputs = {}
    rolled: str = ""
    by: int | None = None  # who did it, where it comes from a statblock's attack, such as a medkit
    weapon: str = ""
    inflicts: str = ""

    def play(self, play: Play) -> str:
        play.names(self.targets)
        source = "" if self.by is None else play.name(self.by)
        refusals: dict[int, Refusal] = {}
        for who in self.targets:
            kind = _kind(play, who, self.action)
            label = kind.label[0].lower() + kind.label[1:]
            was_down = play.is_down(who)
            try:
                outcome = play.resolve(who, kind.model.model_validate(self.inputs))
            except Refusal as refusal:
                refusals[who] = refusal
                play.log(who, label, (remark("Passed over", str(refusal)),))
                continue
            is_news = was_down and not play.is_down(who) and not any(step.call_out for step in outcome.receipt)
            if is_news:
                outcome = replace(outcome, receipt=(*outcome.receipt, remark("Up", "up again")))
            what = f"{self.weapon}, {label}" if self.weapon else label
            play.log_outcome(who, what, outcome, by=source, attacker=self.by, rolled=self.rolled)
            enact(play, who, outcome.effects)
            if self.inflicts:
                inflict(play, who, self.inflicts, self.by)
            if self.action == "rest":
                end_with_rest(play, who)
        if not (done := [who for who in self.targets if who not in refusals]):
            raise refusals[self.targets[0]]
        targets = play.names(done) + (f", but not {play.names(list(refusals))}" if refusals else "")
        return f"{label}: {targets}" if kind.in_menu or self.action != "heal" else f"{label} {targets}"


class SetDials(Command, stored_as="SetDials"):
    by_hand: ClassVar[bool] = True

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


class MakeWhole(Command, stored_as="MakeWhole"):
    by_hand: ClassVar[bool] = True

    targets: tuple[int, ...]

    def play(self, play: Play) -> str:
        names = play.names(self.targets)
        for who in self.targets:
            before = dials_of(play, who)
            play.leave_as(left_so(play.game(who).ruleset, play.fight.profiles[who], None, who))
            play.log(who, "is made whole", dials_moved(before, dials_of(play, who)))
        return f"make {names} whole"


def dials_of(play: Play, who: int) -> dict[str, Dial]:
    return {dial.label: dial for dial in play.game(who).ruleset.dials(play.fight.target(who))}


def dials_moved(before: dict[str, Dial], after: dict[str, Dial]) -> Receipt:
    return tuple(
        moved(label, new.layer, old.value, new.value, None)
        for label, new in after.items()
        if (old := before.get(label)) and old.value != new.value
    )
