"""What an undo or a redo does to a statblock that a fight has written.

A step gives hurts back, or brings them again, only if nothing has written them since. Otherwise they stay as they are
today, and the GM is told. An edit of the stats or the text is undone whatever has happened since, and keeps the hurts.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gritkeeper.campaign.log import Handed
from gritkeeper.campaign.statblocks import filed, vetted
from gritkeeper.campaign.validating import MISSHAPEN
from gritkeeper.domain.commands.roster import merged
from gritkeeper.domain.rules import Games
from gritkeeper.domain.statblock import Statblock
from gritkeeper.storage.filing import Rewinding, StepChange

if TYPE_CHECKING:
    from gritkeeper.campaign.campaign import Campaign

_Step = tuple[int, StepChange | None, Statblock | None, Statblock | None]  # a key, its change, before and after


def of_amendment(campaign: "Campaign", changes: Sequence[StepChange], back: bool) -> Rewinding:
    steps: list[_Step] = []
    for change in changes:
        with campaign.flaws.noting("An earlier version of a statblock"):
            before, after = (
                None if each is None else vetted(each, campaign.games) for each in (change.before, change.after)
            )
            steps.append((change.key, change, before, after))
    return _rewinding(campaign, steps, back, merge_edits=True)


def of_entry(campaign: "Campaign", changes: Iterable[StepChange], handed: Sequence[Handed], back: bool) -> Rewinding:
    by_key = {change.key: change for change in changes}
    steps: list[_Step] = [(key, by_key.get(key), before, after) for key, before, after in handed]
    return _rewinding(campaign, steps, back, merge_edits=False)


def _rewinding(campaign: "Campaign", steps: Sequence[_Step], back: bool, merge_edits: bool) -> Rewinding:
    present, games = campaign.statblocks.read([key for key, *_ in steps]), campaign.games
    results, toggled, staying = dict[int, Statblock | None](), [], []
    for key, change, before, after in steps:
        was, to_be = (after, before) if back else (before, after)
        result = now = present.get(key)
        is_next = change is not None and (change.can_undo if back else change.can_redo)
        if change and is_next and now == was:
            result = to_be
            toggled.append(change.id)
        elif change and is_next and (edited := _with_edits(now, was, to_be, games)) and to_be:
            ruleset = games[edited.profile.ruleset].ruleset
            result = edited.left_as(ruleset, to_be.target(ruleset))
            toggled.append(change.id)
        else:
            if merge_edits:
                result = _with_edits(now, was, to_be, games) or now
            if was and to_be and was.state == to_be.state:
                is_complete = result != now or to_be in (was, now)  # the step is only an edit
            else:
                is_complete = change is not None and (change.can_redo if back else change.can_undo)
            if now and not is_complete:
                staying.append(now.profile.name)
        if result != now:
            results[key] = result
    put = [filed(key, each, games) for key, each in results.items() if each]
    return Rewinding(put, [key for key, each in results.items() if each is None], toggled, _note(staying))


def _with_edits(
    now: Statblock | None, was: Statblock | None, to_be: Statblock | None, games: Games
) -> Statblock | None:
    """Return `now` with the fields that the step changes and nothing has changed since, or None if they do not fit."""
    if not (now and was and to_be) or len({each.profile.ruleset for each in (now, was, to_be)}) > 1:
        return None
    if now == was and was.state == to_be.state:
        return to_be
    ruleset = games[now.profile.ruleset].ruleset
    try:
        fields = merged(*(each.profile.model_dump(mode="json") for each in (was, now, to_be)))
        edited = now.rewritten(ruleset, type(now.profile).model_validate(fields))
    except MISSHAPEN:
        return None
    if edited.rewritten(ruleset, now.profile).state != now.state:  # the hurts would not survive the way back
        return None
    return replace(edited, absent=to_be.absent if now.absent == was.absent else now.absent)


def _note(names: Sequence[str]) -> str:
    if not names:
        return ""
    if len(names) == 1:
        return f"{names[0]} has changed since, and stays as they are today."
    listed = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) <= 4 else f"{names[0]} and {len(names) - 1} more"
    return f"{listed} have changed since, and stay as they are today."
