"""Combatants that the GM is about to add to a fight, and the command that adds them."""

from dataclasses import dataclass, field
from typing import ClassVar

from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.scene import Scene
from gritkeeper.dice.rolling import roll_total
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.fight.initiative import Initiatives, initiatives_of
from gritkeeper.domain.fight.state import Fight, Placement
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Origin
from gritkeeper.domain.values import MAX_NUMBER, copy_with


def roll_initiative(formula: str, profile: Profile) -> int:
    return max(-MAX_NUMBER, min(MAX_NUMBER, roll_total(formula) + profile.initiative_bonus))


def roll_initiatives(formula: str, profile: Profile, turns: int) -> Initiatives:
    """Roll for each of its turns, the highest first. A profile's fixed initiative takes the place of the first roll."""
    rolls = sorted((roll_initiative(formula, profile) for _ in range(turns)), reverse=True)
    first = rolls[0] if profile.acts_at is None else profile.acts_at
    return first if turns == 1 else (first, *rolls[1:])


@dataclass(frozen=True)
class NewCombatants:
    colour: ClassVar[str] = "armor"

    profile: Profile
    count: int = 1
    origin: Origin | None = None
    placement: Placement = field(default_factory=Placement)
    grouped: bool = False
    initiative: Initiatives = None  # if None, it is rolled in a begun fight with initiatives, unless a player rolls
    health_dice: str = ""  # if this is set, each rolls its own maximum health
    continues: bool = False  # they are undone together with those that were added just before

    @classmethod
    def copies_of(cls, fight: Fight, who: int, count: int = 1) -> "NewCombatants":
        """Return more of a combatant that is in the fight, with its placement, its group and its initiative."""
        participant, origin = fight.participants[who], fight.origins.get(who)
        if origin and origin.in_party:  # a copy is not that party member
            origin = None
        placement = Placement(**participant.model_dump(include=set(Placement.model_fields) - {"absent"}))
        return cls(
            fight.profiles[who],
            count,
            origin,
            placement,
            initiative=tuple(initiatives_of(fight, who)) if len(fight.slots_of(who)) > 1 else participant.initiative,
        )

    @property
    def caption(self) -> str:
        return f"{self.profile.name} × {self.count}" if self.count > 1 else self.profile.name

    def _rolled_health(self) -> int | None:
        return max(1, roll_total(self.health_dice)) if self.health_dice else None

    def to_command(self, scene: Scene) -> AddCombatants:
        fight, profile = scene.fight, self.profile
        ids = range(fight.order.last_id + 1, fight.order.last_id + 1 + self.count)
        uses_initiative = fight.has_begun and any(
            isinstance(other.initiative, int) for other in fight.participants.values()
        )
        is_grouped = self.grouped and self.count > 1
        initiatives = dict.fromkeys(ids, self.initiative)
        if self.initiative is None and uses_initiative and not profile.player_rolls_dice:
            turns = 1 if is_grouped or self.placement.group else profile.turns
            initiatives = {who: roll_initiatives(scene.rules.initiative, profile, turns) for who in ids}
        return AddCombatants(
            profile=profile,
            newcomers=tuple(
                Newcomer(who=who, initiative=initiatives[who], health=self._rolled_health()) for who in ids
            ),
            number_namesakes=isinstance(scene, Encounter),  # in the party, a name that is in use is refused
            placement=copy_with(self.placement, group=ids[0]) if is_grouped else self.placement,
            origin=self.origin,
            continues=self.continues,
        )
