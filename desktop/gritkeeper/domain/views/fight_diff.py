"""Describes how two versions of one fight differ. The preview of a correction shows this."""

from collections import Counter
from collections.abc import Iterator

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.turn_order import waiting_combatants
from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.registry import RulesetRegistry


def describe_differences(old: Fight, new: Fight, rulesets: RulesetRegistry) -> list[str]:
    lines = [f"{old.profiles[who].name} is not in the fight" for who in old.lineup if who not in new.profiles]
    for who in new.lineup:
        name, ruleset = new.profiles[who].name, rulesets[new.profiles[who].ruleset]
        if who not in old.profiles:
            lines.append(f"{name} is back in the fight")
            continue
        texts = [*_diff_stats(old, new, who, ruleset), *_diff_conditions(old, new, who)]
        texts += _diff_participant(old, new, who)
        if texts:
            lines.append(f"{name}: {', '.join(texts)}")
        is_down = ruleset.is_down(new.target(who))
        if is_down != ruleset.is_down(old.target(who)):
            lines.append(f"{name} is {'now' if is_down else 'no longer'} {ruleset.display.down_label.lower()}")
    if old.info.name != new.info.name:
        lines.append(f"The encounter is called {new.info.name}")
    if old.info.notes != new.info.notes:
        lines.append("The encounter's notes differ")
    return [*lines, *_diff_turns(old, new)]


def _describe_change(old: EditableValue, new: EditableValue) -> str:
    if new.is_checkbox:
        return f"{'now' if new.value else 'no longer'} {new.label}"
    return f"{new.label} {old.value} → {new.value}"


def _diff_stats(old: Fight, new: Fight, who: int, ruleset: AnyRuleset) -> Iterator[str]:
    display, before, after = ruleset.display, old.target(who), new.target(who)
    if old.profiles[who].name != new.profiles[who].name:
        yield f"was called {old.profiles[who].name}"
    if old.profiles[who].with_name(new.profiles[who].name) != new.profiles[who]:
        yield "its statblock differs"
    if (before.stats, before.pools) != (after.stats, after.pools):
        old_values = {value.id: value for value in reversed(ruleset.editable_values(before))}
        pairs = ((old_values.get(value.id, value), value) for value in ruleset.editable_values(after))
        if changed := [_describe_change(was, now) for was, now in pairs if was.value != now.value]:
            yield from changed
        else:  # not every gauge has an editable value
            yield from (f"now {gauge}" for gauge in display.gauges(after) if gauge not in display.gauges(before))
        old_actions, new_actions = (set(map(repr, display.turn_actions(target))) for target in (before, after))
        if old_actions != new_actions and new.is_acting(who):
            yield "what it has left to spend differs"


def _diff_conditions(old: Fight, new: Fight, who: int) -> Iterator[str]:
    was = Counter(condition.chip_text(old.turn.round) for condition in old.conditions[who].conditions)
    now = Counter(condition.chip_text(new.turn.round) for condition in new.conditions[who].conditions)
    yield from (f"no longer {chip}" for chip in was - now)
    yield from (f"now {chip}" for chip in now - was)


def _diff_participant(old: Fight, new: Fight, who: int) -> Iterator[str]:
    was, now = old.participants[who], new.participants[who]
    texts = (
        (was.initiative != now.initiative, f"initiative {'none' if now.initiative is None else now.initiative}"),
        (was.hidden != now.hidden, "hidden" if now.hidden else "in plain sight"),
        (was.alias != now.alias, f"known as {now.alias}" if now.alias else "no alias"),
        (was.arrives != now.arrives, f"arrives in round {max(1, now.arrives)}"),
        ((was.group is None) != (now.group is None), "in a group" if now.group else "out of the group"),
    )
    return (text for differs, text in texts if differs)


def _diff_turns(old: Fight, new: Fight) -> Iterator[str]:
    def names(ids: list[int]) -> list[str]:
        return [new.profiles[who].name for who in ids if who in old.profiles and who in new.profiles]

    if names(old.lineup) != names(new.lineup):
        yield "The turn order differs"
    if (old.turn.round, old.active) != (new.turn.round, new.active):
        name = new.profiles[new.active].name if new.active else None
        yield f"It is the turn of {name}, in round {new.turn.round}" if name else "It is nobody's turn"
    elif names(waiting_combatants(old)) != names(waiting_combatants(new)):
        yield f"Still to act in this round: {', '.join(names(waiting_combatants(new))) or 'nobody'}"
