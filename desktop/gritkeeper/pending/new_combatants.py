"""Newcomers that the GM has in hand, and the command that brings them into a fight. No widgets."""

from dataclasses import dataclass, field
from typing import ClassVar

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.fight.state import Fight, Placement
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import MAX_NUMBER, copy_with


def rolled_initiative(formula: str, profile: Profile) -> int:
    return min(MAX_NUMBER, roll_total(formula) + profile.initiative_bonus)


@dataclass(frozen=True)
class NewCombatants:
    colour: ClassVar[str] = "armor"

    profile: Profile
    count: int = 1
    origin: Origin | None = None
    placing: Placement = field(default_factory=Placement)
    grouped: bool = False
    initiative: int | None = None  # with none, it is rolled as the others' were

    @classmethod
    def more_of(cls, fight: Fight, who: int, count: int = 1) -> "NewCombatants":
        """They stand as that one does, in its group if it has one."""
        seat, origin = fight.participants[who], fight.origins.get(who)
        placing = Placement(**seat.model_dump(include=set(Placement.model_fields) - {"absent"}))
        return cls(
            fight.profiles[who],
            count,
            None if origin and origin.in_party else origin,
            placing,
            initiative=seat.initiative,
        )

    @property
    def caption(self) -> str:
        return self.profile.name + f" × {self.count}" * (self.count > 1)

    def command(self, scene: Scene) -> AddCombatants:
        fight, profile = scene.fight, self.profile
        first = fight.order.last_id + 1
        by_numbers = fight.begun and any(seat.initiative is not None for seat in fight.participants.values())
        rolls = self.initiative is None and by_numbers and not profile.rolls_at_table
        newcomers = tuple(
            Newcomer(
                who=who, initiative=rolled_initiative(scene.rules.initiative, profile) if rolls else self.initiative
            )
            for who in range(first, first + self.count)
        )
        placing = copy_with(self.placing, group=first) if self.grouped and self.count > 1 else self.placing
        numbers = isinstance(scene, Encounter)  # the party has no namesakes
        return AddCombatants(
            profile=profile, newcomers=newcomers, number_namesakes=numbers, placement=placing, origin=self.origin
        )
