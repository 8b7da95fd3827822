"""Takes one member from fight to fight, with the functions and the commands that the table uses.

A *state* is the number of what the member's statblock would hold between fights. Each change of state is worked out
once, on a fight that has nobody else in it.
"""

from dataclasses import replace
from typing import NamedTuple

from pydantic import ValidationError

from gritkeeper.domain.commands.conditions import ClearCondition
from gritkeeper.domain.commands.damage import FullRestore, RunAction
from gritkeeper.domain.commands.encounter import end_fight_for
from gritkeeper.domain.commands.statblock_sync import sync_with_statblocks, with_prepared_conditions
from gritkeeper.domain.fight.state import EncounterInfo, Fight, Participant, TurnOrder
from gritkeeper.domain.fight.transaction import FightTransaction
from gritkeeper.domain.party_actions import default_inputs_for_all
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import SavedState, Statblock, state_from_target, target_from_state, with_stats_of
from gritkeeper.domain.values import Refusal
from gritkeeper.forecast.evening.plan import Recovery

UNHURT = 0
_WHO = 1  # the member's id between fights
Rolls = tuple[tuple[str, int], ...]  # the name and the result of each input that is rolled


class Recovered(NamedTuple):
    state: int
    refusal: str = ""  # why the member could not take the recovery, if that is worth telling


class MemberStates:
    def __init__(self, member: Statblock, rulesets: RulesetRegistry) -> None:
        self._rulesets, self.ruleset = rulesets, rulesets[member.profile.ruleset]
        self._statblocks = [replace(member, state=None)]
        self._numbers = {"": UNHURT}
        self._recovered: dict[tuple[int, int, Rolls], Recovered] = {}
        self.first = self._number_of(member.state)

    def _number_of(self, state: SavedState | None) -> int:
        number = self._numbers.setdefault(state.model_dump_json() if state else "", len(self._statblocks))
        if number == len(self._statblocks):
            self._statblocks.append(replace(self._statblocks[UNHURT], state=state))
        return number

    def between_fights(self, state: int) -> AnyTarget:
        member = self._statblocks[state]
        return target_from_state(self.ruleset, member.profile, member.state, _WHO)

    def is_dead(self, state: int) -> bool:
        return self.ruleset.is_dead(self.between_fights(state))

    def on_joining(self, state: int, fight: Fight, who: int) -> AnyTarget:
        """Return the member as it is in a prepared fight. One who is dead, and would be left out, is in it dead."""
        member, origin = self._statblocks[state], fight.origins[who]
        alone = self._alone(fight.target(who))
        alone.fight.origins[who] = origin
        synced = sync_with_statblocks(alone.fight, self._rulesets, {origin.key: member})
        if who in synced.profiles and synced.origins[who].state == member.state:
            return synced.target(who)
        # The pools have changed both here and in the party. The table asks which to keep, and suggests the party's.
        party_version = with_prepared_conditions(self.ruleset, fight, who, member)
        return with_stats_of(self.ruleset, party_version, fight.profiles[who])

    def after_fight(self, state: int, at_the_end: AnyTarget) -> int:
        """Return what is written back for a member who came to a fight in this state, and ends it so."""
        tx = self._alone(at_the_end)
        end_fight_for(tx, at_the_end.who)
        return self._number_of(self._statblocks[state].after_fight(self.ruleset, tx.fight.target(at_the_end.who)).state)

    def after_recovery(self, state: int, recovery: Recovery, rolls: Rolls) -> Recovered:
        key = state, id(recovery), rolls  # a recovery cannot be hashed, and the plan keeps it alive
        if key not in self._recovered:
            self._recovered[key] = self._recover(state, recovery, rolls)
        return self._recovered[key]

    def _recover(self, state: int, recovery: Recovery, rolls: Rolls) -> Recovered:
        target = self.between_fights(state)
        if recovery.ruleset not in ("", self.ruleset.id) or not self._statblocks[state].is_present(self.ruleset):
            return Recovered(state)
        tx = self._alone(target)
        try:
            if recovery.kind == "restore fully":
                FullRestore(targets=(_WHO,)).apply(tx)
            elif recovery.kind in ("use remedies", "end conditions"):
                for name in dict.fromkeys(condition.name for condition in target.conditions):
                    if recovery.kind == "end conditions" or self._has_quick_remedy(name):
                        ClearCondition(who=_WHO, name=name).apply(tx)
            else:
                defaults = default_inputs_for_all(self.ruleset, [target], recovery.action)
                needed = {name: defaults[name] for name in recovery.as_needed if name in defaults}
                inputs = {**recovery.inputs, **needed, **dict(rolls)}
                RunAction(action=recovery.action, targets=(_WHO,), inputs=inputs).apply(tx)
        except Refusal as refusal:  # a repair that is refused because nothing needs one is not worth telling
            return Recovered(state, str(refusal) if recovery.action == "rest" else "")
        except ValidationError:
            raise Refusal(f"“{recovery.label}” does not fit {self.ruleset.name} as it is now. Choose again.") from None
        return Recovered(self._number_of(state_from_target(self.ruleset, tx.fight.target(_WHO))))

    def _has_quick_remedy(self, name: str) -> bool:
        """Return whether the condition has a button to end it, and is neither for a rest to end nor has a level."""
        kinds = (kind for kind in self.ruleset.catalogue if kind.name == name)
        return any(kind.remedy and not kind.ends_on_rest and kind.needs == "nothing" for kind in kinds)

    def _alone(self, target: AnyTarget) -> FightTransaction:
        assert target.profile is not None
        who = target.who
        fight = Fight(EncounterInfo(name=""), TurnOrder(slot_ids=(who,)), profiles={who: target.profile})
        fight.participants[who] = Participant()
        tx = FightTransaction(fight, self._rulesets)
        tx.set_state(target)
        return tx
