"""What a GM has in hand, by drag or by keyboard, and the command that it becomes on its targets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.dice.rolling import Roll
from gritkeeper.domain.commands.afflictions import Afflict
from gritkeeper.domain.commands.pools import Act, Aim, Strike
from gritkeeper.domain.hit import in_words, total
from gritkeeper.domain.profile import Attack
from gritkeeper.domain.ruleset import Inputs, Question
from gritkeeper.domain.values import LARGEST


@dataclass(frozen=True)
class Blow:
    colour: ClassVar[str] = "guard"

    roll: Roll | None  # None until the player who rolls it calls the total
    by: int | None
    attack: Attack | None = None
    marks: Inputs = field(default_factory=dict)
    halved: frozenset[int] | None = frozenset()  # None halves everyone
    mark_words: tuple[str, ...] = ()
    answers: Mapping[int, Inputs] = field(default_factory=dict)

    @property
    def caption(self) -> str:
        words = [self.attack.name] if self.attack else []
        words.append(in_words(self.roll.hit) if self.roll else "total to come")
        return " · ".join([*words, *self.mark_words])

    def inputs(self, campaign: Campaign, who: int) -> Inputs:
        known = campaign.game(who).ruleset.actions["damage"].model.model_fields
        return {key: value for key, value in self.marks.items() if key in known} | self.answers.get(who, {})

    def question(self, campaign: Campaign, who: int) -> Question | None:
        return campaign.game(who).ruleset.question(campaign.fight.target(who), self.inputs(campaign, who), self.attack)

    def command(self, campaign: Campaign, targets: Sequence[int]) -> Strike:
        assert self.roll is not None
        return Strike(
            aims=tuple(
                Aim(who=who, half=self.halved is None or who in self.halved, inputs=self.inputs(campaign, who))
                for who in targets
            ),
            hit=self.roll.hit,
            by=self.by,
            weapon=self.attack.name if self.attack else "",
            inflicts=self.attack.condition if self.attack else "",
            rolled=self.roll.faces,
        )


@dataclass(frozen=True)
class Healing:
    colour: ClassVar[str] = "health"

    roll: Roll

    @property
    def caption(self) -> str:
        return f"Heal {total(self.roll.hit)}"

    def command(self, campaign: Campaign, targets: Sequence[int]) -> Act:
        amount = min(total(self.roll.hit), LARGEST)
        return Act(action="heal", targets=tuple(targets), inputs={"amount": amount}, rolled=self.roll.faces)


@dataclass(frozen=True)
class Affliction:
    colour: ClassVar[str] = "chip_text"

    name: str
    amount: int | None
    by: int | None

    @property
    def caption(self) -> str:
        return self.name if self.amount is None else f"{self.name} {self.amount}"

    def command(self, campaign: Campaign, targets: Sequence[int]) -> Afflict:
        return Afflict(targets=tuple(targets), name=self.name, amount=self.amount, by=self.by)


Cargo = Blow | Healing | Affliction
