"""Helpers that plan an evening from a real campaign, and that play the same evening in it, command by command."""

from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Annotated, Any
from unittest.mock import patch

from pydantic import Field

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.dice.rolling import roll_for_field
from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.codec import COMMAND_CLASSES
from gritkeeper.domain.commands.conditions import ClearCondition
from gritkeeper.domain.commands.damage import FullRestore, RunAction
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.domain.commands.turn_order import SetTurnOrder
from gritkeeper.domain.party_actions import default_inputs_for_all
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import Refusal, copy_with
from gritkeeper.forecast.evening.plan import EveningPlan, PlannedEncounter
from gritkeeper.forecast.evening.recovery_forms import recovery_forms
from gritkeeper.forecast.evening.simulation import simulate_evenings
from gritkeeper.forecast.request import ForecastRequest
from gritkeeper.rulesets import rulesets_under
from tests.forecasts import final_result, play_fight


class Campaigner:
    """Makes a campaign in memory. A combatant is given as the fields of its profile."""

    def __init__(self, ruleset, party, games=()):
        self.rules = rules_with_defaults({"ruleset": ruleset, "games": dict(games)})
        self.ruleset = rulesets_under(self.rules)[ruleset]
        members = [Statblock(self.profile(member | {"side": "party"})) for member in party]
        self.campaign = unsaved_campaign("Test", rules=self.rules, statblocks=members)

    def profile(self, fields):
        return self.ruleset.profile_model.model_validate({"ruleset": self.ruleset.id, **fields})

    def encounter(self, name, *combatants, with_party=True):
        setup = [
            AddCombatants(profile=self.profile(fields), newcomers=(Newcomer(who=who),))
            for who, fields in enumerate(combatants, 1)
        ]
        return self.campaign.new_encounter(name, setup, with_party)

    def recovery(self, action, **typed):
        """Return the recovery that the GM gets by typing these values into its form."""
        profiles = list(self.campaign.party.fight.profiles.values())
        form = next(each for each in recovery_forms(self.campaign.rulesets, profiles) if each.action == action)
        return form.recovery(form.model.model_validate(form.initial_values(None) | typed))

    def plan(self, *line_up, forecast=None, **options):
        """`line_up` has the ids of encounters, with any recoveries between them. `options` are the request's."""
        encounters, recoveries = [], []
        for each in line_up:
            if isinstance(each, int):
                encounter = self.campaign.get_encounter(each)
                at_start = encounter.fight if encounter.fight.is_prepared else encounter.fight_before_start()
                encounters.append(PlannedEncounter(each, encounter.fight, at_start, tuple(recoveries)))
                recoveries = []
            else:
                recoveries.append(each)
        shown = self.campaign.get_encounter(forecast or line_up[0])
        party = self.campaign.statblocks.read((), and_party=True)
        request = ForecastRequest(shown.fight, self.campaign.rules, **options)
        return EveningPlan(tuple(encounters), party, request, shown.id, shown.fight)

    def play(self, plan, rng, saves_each_command=True):
        """Play the evening. Yield the party's combatants by name as each fight starts, and then whether it was won.

        If all are won, yield the party as it is at the end too. The party's statblocks are put back afterwards.
        """
        campaign = self.campaign
        for planned in plan.encounters:
            for recovery in planned.recoveries:
                self._recover(recovery, rng)
            encounter = campaign.get_encounter(campaign.duplicate_encounter(planned.id, "Played"))
            going_in = _party_in(campaign.party.fight) | _party_in(encounter.fight)
            request = replace(plan.request, fight=encounter.fight)
            commands_of = _commands_of_a_fight if saves_each_command else _fight_in_two_steps
            commands, has_won = commands_of(request, campaign, rng)
            for command in commands:
                encounter.execute(command)
            carry_over.end_fight(encounter)
            yield going_in, bool(has_won)
            if not has_won:
                break
        else:
            yield _party_in(campaign.party.fight), True
        campaign.statblocks.write("put back", plan.party)

    def _recover(self, recovery, rng):
        """Do what the Party screen's buttons do."""
        party = self.campaign.party
        present = tuple(party.present)
        if recovery.kind == "restore fully":
            party.execute(FullRestore(targets=present))
        elif recovery.kind == "end conditions":
            for who in present:
                for condition in party.fight.conditions[who].conditions:
                    party.execute(ClearCondition(who=who, name=condition.name))
        else:
            defaults = default_inputs_for_all(
                party.ruleset_of(present[0]), map(party.fight.target, present), recovery.action
            )
            rolls = {name: roll_for_field(dice, rng) for name, dice in recovery.dice.items()}
            with suppress(Refusal):
                party.execute(
                    RunAction(action=recovery.action, targets=present, inputs=defaults | recovery.inputs | rolls)
                )


def _party_in(fight):
    return {profile.name: fight.target(who) for who, profile in fight.profiles.items() if profile.side.is_party}


class _TakeResult(Command, stored_as="TakeResult"):
    played: Annotated[Any, Field(exclude=True)]

    def apply(self, tx):
        tx.fight = self.played.copy()
        return "play the fight"


def _fight_in_two_steps(request, campaign, rng):
    """Play the fight on a copy. Return a command that begins it and one for the rest, which is quick to save."""
    played, has_won = play_fight(request, campaign.rulesets, rng)
    return [SetTurnOrder(alternate=True, begin=True), _TakeResult(played=played.fight)], has_won


def _commands_of_a_fight(request, campaign, rng):
    """Play the fight on a copy. Return the commands that were given, with their rolls, and whether the party won."""
    commands, running = [], []

    def recording(apply):
        def record(command, tx):
            ticks_before = len(tx.tick_rolls)
            running.append(command)
            label = apply(command, tx)
            running.pop()
            if not running:
                rolls = tuple(tx.tick_rolls[ticks_before:])
                commands.append((tx, copy_with(command, tick_rolls=rolls) if rolls else command))
            return label

        return record

    with ExitStack() as patches:
        for kind in COMMAND_CLASSES.values():
            patches.enter_context(patch.object(kind, "apply", recording(kind.apply)))
        played, has_won = play_fight(request, campaign.rulesets, rng)
    return [command for tx, command in commands if tx is played], has_won


def forecast_of(plan, evenings=50):
    return final_result(simulate_evenings(plan, evenings))


def left(member):
    """Return a member's averages, by their labels."""
    return {supply.label: mean.mean.value for supply, mean in member.supplies.items()}
