"""Reads what is in memory again, under another revision of the rules. Each version of a game has its own models."""

from dataclasses import replace

from gritkeeper.domain.commands.base import Command
from gritkeeper.domain.commands.codec import decode_command, encode_command
from gritkeeper.domain.commands.encounter import ResolvePartyConflict
from gritkeeper.domain.commands.roster import AddCombatants, ApplyTuning, EditCombatant
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock

_COMMANDS_WITH_PROFILES = (AddCombatants, EditCombatant, ApplyTuning, ResolvePartyConflict)


def _profile_under(profile: Profile, rulesets: RulesetRegistry) -> Profile:
    ruleset = rulesets[profile.ruleset]
    return profile if type(profile) is ruleset.profile_model else ruleset.load_profile(profile.model_dump(mode="json"))


def fight_under(fight: Fight, rulesets: RulesetRegistry) -> Fight:
    """Return the fight with these rulesets' models. If it has them already, it is the same object."""
    profiles = {who: _profile_under(profile, rulesets) for who, profile in fight.profiles.items()}
    if all(profile is fight.profiles[who] for who, profile in profiles.items()):
        return fight
    return replace(fight.copy(), profiles=profiles)


def statblock_under(statblock: Statblock, rulesets: RulesetRegistry) -> Statblock:
    return replace(statblock, profile=_profile_under(statblock.profile, rulesets))


def command_under(command: Command, rulesets: RulesetRegistry) -> Command:
    if isinstance(command, _COMMANDS_WITH_PROFILES):
        return decode_command(encode_command(command), rulesets)
    return command
