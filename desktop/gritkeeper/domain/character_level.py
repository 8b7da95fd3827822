"""A character's one level. If their game has a stat called Level, it is that stat, and otherwise a detail."""

from pydantic import ValidationError

from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.stats import STORED
from gritkeeper.domain.statblock import Statblock
from gritkeeper.domain.values import MAX_NUMBER, Refusal, copy_with, form_field_of, unwrap_type

_LEVEL_NAMES = {"level", "lvl", "lv", "character level", "character_level", "niveau", "nivel", "stufe"}


def level_stat(profile: Profile) -> str:
    """Return the id of the stat that is the level in this profile's game, or "" if it has none."""
    for id_, field in type(profile.stats).model_fields.items():
        form_field = form_field_of(field)
        names = {id_, form_field.label.casefold().rstrip(".")} if form_field else set()
        if names & _LEVEL_NAMES and unwrap_type(field.annotation) is int:
            return str(id_)
    return ""


def level_of(statblock: Statblock) -> int | None:
    if stat := level_stat(statblock.profile):
        level: int = getattr(statblock.profile.stats, stat)
        return level
    return statblock.details.level


def with_level(ruleset: AnyRuleset, statblock: Statblock, level: int | None) -> Statblock:
    """Return a copy with this level. None clears it, which gives a stat its default."""
    if level is not None and not 0 <= level <= MAX_NUMBER:
        raise Refusal(f"A level must be from 0 to {MAX_NUMBER:,}.")
    if not (stat := level_stat(statblock.profile)):
        return statblock.with_details(copy_with(statblock.details, level=level))
    fields = statblock.profile.model_dump(mode="json")
    fields["stats"].pop(stat, None)
    fields["stats"] |= {} if level is None else {stat: level}
    try:
        profile = ruleset.profile_model.model_validate(fields, context=STORED)
    except ValidationError:
        raise Refusal(f"That is no valid level in {ruleset.name}.") from None
    return statblock.with_profile(ruleset, profile).with_details(copy_with(statblock.details, level=None))


def with_level_of(ruleset: AnyRuleset, statblock: Statblock, old: Statblock) -> Statblock:
    """Return a character in a new or a changed game, with the level that `old` had in the earlier one."""
    level = level_of(old) if old.in_party else None
    if level is None or level < 0 or level_stat(old.profile) == level_stat(statblock.profile):
        return statblock
    return with_level(ruleset, statblock, level)


def with_one_level(ruleset: AnyRuleset, statblock: Statblock) -> Statblock:
    """Return an imported character with a level that its details give in the game's stat, unless that is given too."""
    if statblock.character is None or statblock.character.level is None or not (stat := level_stat(statblock.profile)):
        return statblock
    is_given = stat in statblock.profile.stats.model_fields_set
    return with_level(ruleset, statblock, level_of(statblock) if is_given else statblock.character.level)


def player_and_level(statblock: Statblock) -> list[str]:
    """Return whichever a character has of "Level 3" and "Played by Sam"."""
    player, level = statblock.details.player, level_of(statblock)
    return [*([] if level is None else [f"Level {level}"]), *([f"Played by {player}"] if player else [])]


def describe_details(statblock: Statblock) -> str:
    """Return a character's details on one line, which may be empty."""
    return " · ".join((*player_and_level(statblock), *map(str, statblock.details.balances)))
