"""Finds the different statblocks of a pack's encounters, so that each is printed once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Literal, NamedTuple

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.domain.names import base_name, join_names, join_nonempty
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.views.statblock_sheet import StatblockSheet
from gritkeeper.printing.statblock import stored_sheet

# How a combatant differs from its statblock. It is "earlier" if the statblock was edited after the fight began.
Difference = Literal["", "edited", "earlier"]
_MAX_NAMED_ENCOUNTERS = 4


class _Identity(NamedTuple):
    """Combatants whose identities are equal share one printed statblock."""

    name: str
    difference: Difference
    digest: bytes


@dataclass
class PackedStatblock:
    """Says where a statblock comes from and where it goes. Its contents are read again when it is printed."""

    name: str
    key: int | None = None  # of the stored statblock, if that is what is printed
    combatant: tuple[int, int] = (0, 0)  # otherwise, an encounter's id and the id of a combatant in it
    difference: Difference = ""
    stored_name: str = ""  # of the statblock that it differs from
    in_party: bool = False
    encounter_names: list[str] = field(default_factory=list)  # only the first few
    encounter_count: int = 0
    page: int = 0

    @property
    def note(self) -> str:
        """Which encounters it is in, and why it is printed apart from its statblock, if it is."""
        unnamed = self.encounter_count - len(self.encounter_names)
        encounters = join_names([*self.encounter_names, f"{unnamed:,} more"] if unnamed else self.encounter_names)
        source = f"from {self.stored_name}" if self.stored_name != self.name else ""
        if self.difference == "edited":
            return join_nonempty(" ", "Edited", source, "for", encounters)
        if self.difference == "earlier":
            return f"An earlier version, in {encounters}"
        return "In the party" if self.in_party else f"In {encounters}"


def _digest(profile: Profile) -> bytes:
    """Leave out the name and the side, which an encounter sets for itself. Only a hazard's side changes a statblock."""
    fields = profile.model_dump_json(exclude={"name", "side"})
    return sha256(f"{profile.side.is_hazard} {fields}".encode()).digest()


class StatblockIndex:
    def __init__(self, campaign: Campaign, with_party: bool) -> None:
        self._campaign, self._with_party = campaign, with_party
        self._by_identity: dict[_Identity, PackedStatblock] = {}

    @property
    def statblocks(self) -> list[PackedStatblock]:
        """The statblocks in the order that they are met, and then the party's."""
        return sorted(self._by_identity.values(), key=lambda packed: packed.in_party)

    def add(self, encounter: Encounter) -> dict[int, PackedStatblock]:
        """Add the encounter's statblocks, and return each combatant's. Add an encounter only once."""
        found, counted = dict[int, PackedStatblock](), set[_Identity]()
        for who, identity, new in self._identify(encounter):
            packed = found[who] = self._by_identity.setdefault(identity, new)
            if packed.name != new.name:  # such as Rat 1 and Rat 2
                packed.name = identity.name
            if identity not in counted:
                counted.add(identity)
                packed.encounter_count += 1
                if packed.encounter_count <= _MAX_NAMED_ENCOUNTERS:
                    packed.encounter_names.append(encounter.fight.info.name)
        return found

    def add_party_if_missing(self) -> None:
        """Add the party, if it is wanted and none of the encounters has brought a member of it."""
        if self._with_party and not any(packed.in_party for packed in self._by_identity.values()):
            party = self._campaign.party
            for key in party.present:
                profile = party.fight.profiles[key]
                identity = _Identity(profile.name, "", _digest(profile))
                self._by_identity.setdefault(identity, PackedStatblock(profile.name, key, in_party=True))

    def find(self, encounter: Encounter) -> dict[int, PackedStatblock]:
        """Return each combatant's statblock, for an encounter that has been added."""
        return {who: self._by_identity[identity] for who, identity, _ in self._identify(encounter)}

    def _identify(self, encounter: Encounter) -> Iterator[tuple[int, _Identity, PackedStatblock]]:
        fight = encounter.fight
        statblocks = self._campaign.statblocks.read({origin.key for origin in fight.origins.values()})
        digests = {key: _digest(statblock.profile) for key, statblock in statblocks.items()}
        for who in fight.lineup:
            profile, origin = fight.profiles[who], fight.origins.get(who)
            if profile.side.is_party and not self._with_party:
                continue
            name, digest = base_name(profile.name), _digest(profile)
            packed = PackedStatblock(profile.name, combatant=(encounter.id, who), in_party=profile.side.is_party)
            if origin and origin.key in statblocks:
                packed.stored_name = statblocks[origin.key].profile.name
                if digest == digests[origin.key]:
                    name = packed.name = packed.stored_name
                    packed.key = origin.key
                else:
                    packed.difference = "earlier" if origin.is_synced else "edited"
                    if packed.stored_name in (profile.name, name):
                        name = packed.name = packed.stored_name
            yield who, _Identity(name, packed.difference, digest), packed

    def sheets(self, blank: bool) -> Iterator[tuple[PackedStatblock, StatblockSheet]]:
        """Read the statblocks, one by one. Only the party's show damage, since the others may serve several fights."""
        campaign = self._campaign
        encounter = campaign.encounter
        for packed in self.statblocks:
            shows_damage = packed.in_party and not blank
            if packed.key is None:
                encounter_id, who = packed.combatant
                if encounter.id != encounter_id:
                    encounter = campaign.get_encounter(encounter_id)
                profile, member = encounter.fight.profiles[who].with_name(packed.name), encounter.member(who)
                statblock = Statblock(profile, character=member.character if member else None)
                if shows_damage:
                    statblock = statblock.with_state_of(encounter.ruleset_of(who), encounter.fight.target(who))
            else:
                statblock = campaign.statblocks.get(packed.key)
                if not shows_damage:
                    statblock = replace(statblock, state=None)
            yield packed, stored_sheet(campaign, statblock)
