"""What a combatant's ruleset says of its state, asked by the combatant's id."""

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.ruleset.registry import RulesetRegistry


def is_down(rulesets: RulesetRegistry, fight: Fight, who: int) -> bool:
    return rulesets[fight.profiles[who].ruleset].is_down(fight.target(who))


def is_standing(rulesets: RulesetRegistry, fight: Fight, who: int) -> bool:
    """Return whether the combatant is still fighting: it is not down or unconscious, and has not withdrawn."""
    ruleset = rulesets[fight.profiles[who].ruleset]
    return not fight.participants[who].withdrawn and ruleset.is_standing(fight.target(who))


def loses_turn(rulesets: RulesetRegistry, fight: Fight, who: int) -> bool:
    """Return whether the combatant's turn passes at once: it has withdrawn, is dead, or is a fallen enemy."""
    if fight.participants[who].withdrawn:
        return True
    ruleset, target = rulesets[fight.profiles[who].ruleset], fight.target(who)
    if rulesets.format_1_rulings:
        return target.side.is_enemy and ruleset.is_down(target)
    return not ruleset.is_standing(target) if target.side.is_enemy else ruleset.is_dead(target)
