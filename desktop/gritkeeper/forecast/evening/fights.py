"""Works out the fights of an evening: who is in each, with which stats, and who carries over between them.

A *member* here is anyone whose state carries over: one of the campaign's party, or a guest on the party's side.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from pydantic import ValidationError

from gritkeeper.domain.commands.roster import AddCombatants, EditCombatant, Newcomer, remove_from_fight, three_way_merge
from gritkeeper.domain.commands.statblock_sync import restarted_fight, sync_with_statblocks, with_turns_reset
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.names import join_names
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.reloading import fight_under, statblock_under
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Origin, Statblock, state_from_target
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.forecast.evening.plan import MAX_ENCOUNTERS, EveningPlan, PlannedEncounter, Recovery
from gritkeeper.forecast.request import ForecastRequest


class MemberId(NamedTuple):
    """A guest has no statblock, so is known in each fight by name, as at the end of a real one."""

    ruleset: str
    name: str


class EveningFight(NamedTuple):
    request: ForecastRequest
    members: dict[MemberId, int]  # each one's id in the fight
    is_as_it_stands: bool = False  # the members do not join it, since they are in it already

    @property
    def name(self) -> str:
        return self.request.fight.info.name


class EveningStep(NamedTuple):
    recoveries: tuple[Recovery, ...]  # before the fight
    fight: EveningFight  # the same as `from_the_start`, unless it is the first and has begun
    from_the_start: EveningFight
    borrows_party: bool  # the encounter has nobody on the party's side, so the party has been put in it


def members_in(fight: Fight, party: Mapping[int, Statblock]) -> dict[MemberId, int]:
    """Return the id in this fight of each combatant whose state carries over."""
    members, guests = {}, {}
    for who in fight.lineup:
        profile, origin = fight.profiles[who], fight.origins.get(who)
        statblock = party.get(origin.key) if origin and origin.in_party else None
        if statblock and statblock.profile.ruleset == profile.ruleset:
            members[MemberId(profile.ruleset, statblock.profile.name)] = who
        elif profile.side.is_party:
            guests[MemberId(profile.ruleset, profile.name)] = who
    return members | {id_: who for id_, who in guests.items() if id_ not in members}


def _under(plan: EveningPlan, rulesets: RulesetRegistry) -> EveningPlan:
    """Return the plan with the models of these rulesets, which differ if a game's definition is being tried."""
    encounters = tuple(
        each._replace(fight=fight_under(each.fight, rulesets), at_start=fight_under(each.at_start, rulesets))
        for each in plan.encounters
    )
    party = {key: statblock_under(member, rulesets) for key, member in plan.party.items()}
    return replace(plan, encounters=encounters, party=party, saved_fight=fight_under(plan.saved_fight, rulesets))


class EveningFights:
    """Has the `steps` of a plan, and in `statblocks` each member as the evening begins. Raises Refusal."""

    def __init__(self, plan: EveningPlan) -> None:
        if not 1 <= len(plan.encounters) <= MAX_ENCOUNTERS:
            raise Refusal(f"An evening has from 1 to {MAX_ENCOUNTERS} encounters.")
        self.rulesets = plan.request.rulesets()
        self._plan = plan = _under(plan, self.rulesets)
        self._saved, self._tried = (members_in(each, plan.party) for each in (plan.saved_fight, plan.request.fight))
        self._party = {MemberId(each.profile.ruleset, each.profile.name): each for each in plan.party.values()}
        self.statblocks: dict[MemberId, Statblock] = {}
        self.steps: list[EveningStep] = []
        self._made: dict[int, EveningFight] = {}  # by encounter id, so that one which is repeated is one object
        for planned in plan.encounters:
            self.steps.append(self._make_step(planned))

    def is_guest(self, id_: MemberId) -> bool:
        return id_ not in self._party

    def warnings(self) -> Iterator[str]:
        """Yield a sentence for each encounter that the party is put in, or that some of the members sit out."""
        everyone = dict.fromkeys(id_ for step in self.steps for id_ in step.fight.members)
        for name, step in {step.fight.name: step for step in self.steps}.items():
            if step.borrows_party:
                yield f"{name} has nobody on the party's side, so the party is put in it."
            elif missing := [id_.name for id_ in everyone if id_ not in step.fight.members]:
                yield f"{join_names(missing)} {'is' if len(missing) == 1 else 'are'} not in {name}."

    def _make_step(self, planned: PlannedEncounter) -> EveningStep:
        is_forecast = planned.id == self._plan.encounter_id
        now = self._plan.request.fight if is_forecast else planned.fight
        if not any(profile.side.is_enemy for profile in now.profiles.values()):
            raise Refusal(f"{now.info.name} has no enemies. Add some, or take it out of the evening.")
        has_begun = not (planned.fight.is_prepared and now.is_prepared)
        borrows_party = not members_in(now, self._plan.party)
        as_it_stands = None
        if has_begun and not self.steps and (is_forecast or now.is_running):
            as_it_stands = self._make_fight(now, is_forecast, is_as_it_stands=True)
        if borrows_party or planned.id not in self._made:
            self._made[planned.id] = self._make_fight(self._reset(planned, now) if has_begun else now, is_forecast)
        from_the_start = self._made[planned.id]
        recoveries = planned.recoveries if self.steps else ()
        return EveningStep(recoveries, as_it_stands or from_the_start, from_the_start, borrows_party)

    def _reset(self, planned: PlannedEncounter, now: Fight) -> Fight:
        """Return the fight as it would be if it were prepared again, with the stats that it has now."""
        restarted = restarted_fight(planned.at_start, now, self.rulesets)
        return sync_with_statblocks(with_turns_reset(restarted, self.rulesets), self.rulesets, self._plan.party)

    def _make_fight(self, fight: Fight, has_tried_stats: bool, is_as_it_stands: bool = False) -> EveningFight:
        tx, members = FightTransaction(fight, self.rulesets), members_in(fight, self._plan.party)
        if members and not has_tried_stats:
            self._try_stats(tx, members)
        for id_ in members.keys() - self.statblocks.keys():
            self.statblocks[id_] = self._statblock_of(id_, tx.fight, members[id_])
        if not members:
            self._bring_in_party(tx, members)
        if not members:
            raise Refusal(f"Nobody is on the party's side in {fight.info.name}. Add characters on the Party screen.")
        for id_, who in () if is_as_it_stands else members.items():
            self._link(tx, id_, who)
        request = self._plan.request
        if has_tried_stats:
            chosen = {who: index for who, index in request.chosen_attacks.items() if who in tx.fight.profiles}
            request = replace(request, fight=tx.fight, chosen_attacks=chosen)
        else:
            chosen = self._chosen_attacks(tx.fight, members)
            request = replace(request, fight=tx.fight, chosen_attacks=chosen, always_hit=frozenset())
        return EveningFight(request, dict(sorted(members.items(), key=lambda item: item[1])), is_as_it_stands)

    def _try_stats(self, tx: FightTransaction, members: dict[MemberId, int]) -> None:
        """Change the party in this fight as it is changed in the request's: its stats, and who is in it."""
        left_out = [members.pop(id_) for id_ in self._saved.keys() - self._tried.keys() if id_ in members]
        if left_out:
            remove_from_fight(tx, left_out)
        for id_, who in members.items():
            if (profile := self._with_tried_stats(id_, tx.fight.profiles[who])) != tx.fight.profiles[who]:
                EditCombatant(who=who, profile=profile).apply(tx)
        for id_, who in self._tried.items():
            if id_ not in self._saved and id_ not in members:
                self.statblocks.setdefault(id_, self._statblock_of(id_, self._plan.request.fight, who))
                members[id_] = self._add(tx, self.statblocks[id_])

    def _with_tried_stats(self, id_: MemberId, profile: Profile) -> Profile:
        if id_ not in self._saved or id_ not in self._tried:
            return profile
        saved = self._plan.saved_fight.profiles[self._saved[id_]].model_dump(mode="json")
        tried = self._plan.request.fight.profiles[self._tried[id_]].model_dump(mode="json")
        if saved == tried:
            return profile
        fields = three_way_merge(saved, tried, profile.model_dump(mode="json"))
        try:
            return self.rulesets[profile.ruleset].load_profile(fields | {"name": profile.name, "side": profile.side})
        except ValidationError:
            cause = "do not go with the stats that they have elsewhere in the evening"
            raise Refusal(f"The stats that you are trying for {profile.name} {cause}.") from None

    def _statblock_of(self, id_: MemberId, fight: Fight, who: int) -> Statblock:
        """Return the member's statblock with the tried stats. A guest's is made from this fight."""
        if id_ in self._party:
            return self._party_statblock(id_)
        return Statblock(fight.profiles[who], state_from_target(self.rulesets[id_.ruleset], fight.target(who)))

    def _party_statblock(self, id_: MemberId) -> Statblock:
        member = replace(self._party[id_], absent=False)
        return member.with_profile(self.rulesets[id_.ruleset], self._with_tried_stats(id_, member.profile))

    def _bring_in_party(self, tx: FightTransaction, members: dict[MemberId, int]) -> None:
        """Add those who were in the previous fight or, if there is none, the campaign's party."""
        if self.steps:
            ids = list(self.steps[-1].fight.members)
        else:
            present = (id_ for id_, member in self._party.items() if member.is_present(self.rulesets[id_.ruleset]))
            ids = [id_ for id_ in present if id_ in self._tried or id_ not in self._saved]
            self.statblocks |= {id_: self._party_statblock(id_) for id_ in ids}
        members |= {id_: self._add(tx, self.statblocks[id_]) for id_ in ids}

    def _add(self, tx: FightTransaction, member: Statblock) -> int:
        who = tx.fight.order.last_id + 1
        origin = Origin.of(-who, member)  # no real statblock has this key
        AddCombatants(profile=member.profile, newcomers=(Newcomer(who=who),), origin=origin).apply(tx)
        return who

    def _link(self, tx: FightTransaction, id_: MemberId, who: int) -> None:
        """Make the combatant take its state from the member's statblock, but keep the stats that it has here."""
        fight, member, ruleset = tx.fight, self.statblocks[id_], tx.ruleset_of(who)
        origin = fight.origins.get(who)
        # A forecast allows for only the phases from the present one on, and the end of a fight takes a member back.
        fight.pools[who] = copy_with(fight.pools[who], phase=0)
        if origin and origin.key in self._plan.party and not self.is_guest(id_):
            as_joined = replace(self._party[id_], state=origin.state).with_profile(ruleset, member.profile)
        else:
            as_joined = member.with_state_of(ruleset, fight.target(who))
        fight.origins[who] = copy_with(Origin.of(-who, as_joined), is_synced=False)

    def _chosen_attacks(self, fight: Fight, members: Mapping[MemberId, int]) -> dict[int, int]:
        """Return the attacks that the GM has chosen for members in the request, found here by their names."""
        request, chosen = self._plan.request, {}
        for id_, who in members.items():
            index = request.chosen_attacks.get(self._tried.get(id_, 0), -1)
            if index >= 0 and (attacks := request.fight.profiles[self._tried[id_]].attacks[index:]):
                names = [attack.name for attack in fight.profiles[who].attacks]
                if attacks[0].name in names:
                    chosen[who] = names.index(attacks[0].name)
        return chosen
