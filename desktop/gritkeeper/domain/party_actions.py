"""Which rests and repairs a party is offered between fights, and the inputs that an action's form starts with."""

from collections.abc import Iterable

from gritkeeper.domain.profile import Profile
from gritkeeper.domain.ruleset.actions import AnyTarget
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.values import MAX_NUMBER, Inputs

_RESTS = ("rest", "long_rest")


def party_action_ids(ruleset: AnyRuleset, members: Iterable[Profile]) -> list[str]:
    """A rest that is not in the game's own menu only gives back uses, so it is left out unless a member has any."""
    needs_rests = any(map(_needs_rests, members))
    return [
        id_
        for id_, action in ruleset.actions.items()
        if action.is_party_action and (id_ != "rest" or action.in_menu or needs_rests)
    ]


def _needs_rests(profile: Profile) -> bool:
    has_uses = any(ability.max_uses and ability.per in _RESTS for ability in profile.abilities)
    return has_uses or any(counter.resets in _RESTS for counter in profile.counters)


def default_inputs_for_all(ruleset: AnyRuleset, targets: Iterable[AnyTarget], action: str) -> Inputs:
    """Return the action's default inputs. Each number is enough for the target that needs the most."""
    defaults: Inputs = {}
    for target in targets:
        for key, value in ruleset.forms.default_inputs(target, action).items():
            so_far = defaults.get(key)
            if isinstance(value, int) and (not isinstance(so_far, int) or value > so_far):
                defaults[key] = min(value, MAX_NUMBER)
            defaults.setdefault(key, value)
    return defaults
