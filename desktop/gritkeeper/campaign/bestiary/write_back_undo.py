"""What an undo or a redo does to a statblock that a fight has written.

A step gives hurts back, or brings them again, only if nothing has written them since and, for a fight's step, no
other fight has begun or ended. Otherwise they stay as they are today, and the GM is told. An edit that left the hurts
alone is undone or redone whole, around today's hurts, or else not at all. So redoing as many steps as were undone
always gives the statblock back.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gritkeeper.campaign.bestiary.statblocks import filed, vetted
from gritkeeper.campaign.corruption import MISSHAPEN
from gritkeeper.campaign.log.entries import Handed
from gritkeeper.domain.commands.roster import merged
from gritkeeper.domain.names import listed
from gritkeeper.domain.ruleset.registry import RulesetRegistry
from gritkeeper.domain.statblock import Statblock
from gritkeeper.storage.rows import Rewinding, StepChange

if TYPE_CHECKING:
    from gritkeeper.campaign.campaign import Campaign

_Step = tuple[int, StepChange | None, Statblock | None, Statblock | None]  # a key, its change, before and after


def of_amendment(campaign: "Campaign", changes: Sequence[StepChange], back: bool) -> Rewinding:
    steps: list[_Step] = []
    for change in changes:
        with campaign.flaws.noting("An earlier version of a statblock"):
            before, after = (
                None if each is None else vetted(each, campaign.rulesets) for each in (change.before, change.after)
            )
            steps.append((change.key, change, before, after))
    return _rewinding(campaign, steps, back)


def of_entry(campaign: "Campaign", changes: Iterable[StepChange], handed: Sequence[Handed], back: bool) -> Rewinding:
    by_key = {change.key: change for change in changes}
    steps: list[_Step] = [(key, by_key.get(key), before, after) for key, before, after in handed]
    # An entry that was redone without its hurts must not bring them at a later redo.
    abandoned = [change.id for change in by_key.values() if back and change.can_redo]
    return _rewinding(campaign, steps, back)._replace(abandoned=abandoned)


def _rewinding(campaign: "Campaign", steps: Sequence[_Step], back: bool) -> Rewinding:
    present, rulesets = campaign.statblocks.read([key for key, *_ in steps]), campaign.rulesets
    results, toggled, staying, overtaken = dict[int, Statblock | None](), [], [], []
    for key, change, before, after in steps:
        was, to_be = (after, before) if back else (before, after)
        now = present.get(key)
        can_go, is_there = False, False
        if change:
            can_go, is_there = (change.can_undo, change.can_redo) if back else (change.can_redo, change.can_undo)
        if change and can_go and change.is_overtaken:
            if now and was != to_be:
                overtaken.append(now.profile.name)
        elif change and can_go and now == was:
            results[key] = to_be
            toggled.append(change.id)
        elif change and can_go and (fitted := _applied_to(now, was, to_be, change.edit_only, rulesets)):
            results[key] = fitted
            toggled.append(change.id)
        elif now and was != to_be and not is_there:
            staying.append(now.profile.name)
    changed = {key: each for key, each in results.items() if each != present.get(key)}
    put = [filed(key, each, rulesets) for key, each in changed.items() if each]
    return Rewinding(
        put, [key for key, each in changed.items() if each is None], toggled, note=_note(staying, overtaken)
    )


def _applied_to(
    now: Statblock | None, was: Statblock | None, to_be: Statblock | None, edit_only: bool, rulesets: RulesetRegistry
) -> Statblock | None:
    """Return `now` with the change from `was` to `to_be`, or None if that could not be reversed."""
    if not (now and was and to_be) or len({each.profile.ruleset for each in (now, was, to_be)}) > 1:
        return None
    if was.absent not in (to_be.absent, now.absent):
        return None
    ruleset = rulesets[now.profile.ruleset]
    old, present, new = (each.profile.model_dump(mode="json") for each in (was, now, to_be))
    try:
        fields = merged(old, new, present)
        if merged(new, old, fields) != present:  # a field that the step changes has been changed since
            return None
        edited = now.rewritten(ruleset, type(now.profile).model_validate(fields))
    except MISSHAPEN:
        return None
    if not edit_only:
        edited = edited.left_as(ruleset, to_be.target(ruleset))
        reversed_ = replace(edited, profile=now.profile).left_as(ruleset, was.target(ruleset))
    else:
        reversed_ = edited.rewritten(ruleset, now.profile)
    if reversed_.state != now.state:
        return None
    return replace(edited, absent=now.absent if was.absent == to_be.absent else to_be.absent)


def _note(changed: Sequence[str], overtaken: Sequence[str]) -> str:
    sentences = []
    if changed:
        verbs = "has changed since, and stays" if len(changed) == 1 else "have changed since, and stay"
        sentences.append(f"{listed(changed)} {verbs} as they are today.")
    if overtaken:
        verb = "stays" if len(overtaken) == 1 else "stay"
        sentences.append(f"Another fight has been played since, so {listed(overtaken)} {verb} as they are today.")
    return " ".join(sentences)
