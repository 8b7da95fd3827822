"""What differs between two versions of one fight, in words."""

from collections import Counter
from collections.abc import Iterator

from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.fight.turn_order import waiting_combatants
from gritkeeper.domain.ruleset.gauges import EditableValue
from gritkeeper.domain.ruleset.registry import RulesetRegistry


def differences(old: Fight, new: Fight, rulesets: RulesetRegistry) -> list[str]:
    said = [f"{old.profiles[who].name} is not in the fight" for who in old.lineup if who not in new.profiles]
    for who in new.lineup:
        name = new.profiles[who].name
        if who not in old.profiles:
            said.append(f"{name} is back in the fight")
            continue
        if moved := [*_stats(old, new, who, rulesets), *_conditions(old, new, who), *_seat(old, new, who)]:
            said.append(f"{name}: {', '.join(moved)}")
        ruleset = rulesets[new.profiles[who].ruleset]
        if (down := ruleset.is_down(new.target(who))) != ruleset.is_down(old.target(who)):
            said.append(f"{name} is {'now' if down else 'no longer'} {ruleset.display.down_label.lower()}")
    said += [f"The encounter is called {new.info.name}"] * (old.info.name != new.info.name)
    said += ["The encounter's notes differ"] * (old.info.notes != new.info.notes)
    return [*said, *_turns(old, new)]


def _turned(was: EditableValue, now: EditableValue) -> str:
    if now.is_checkbox:
        return f"{'now' if now.value else 'no longer'} {now.label}"
    return f"{now.label} {was.value} → {now.value}"


def _stats(old: Fight, new: Fight, who: int, rulesets: RulesetRegistry) -> Iterator[str]:
    ruleset, before, after = rulesets[new.profiles[who].ruleset], old.target(who), new.target(who)
    if old.profiles[who].name != new.profiles[who].name:
        yield f"was called {old.profiles[who].name}"
    if old.profiles[who].named("-") != new.profiles[who].named("-"):
        yield "its statblock differs"
    if (before.stats, before.pools) != (after.stats, after.pools):
        dials = {dial.id: dial for dial in reversed(ruleset.editable_values(before))}
        pairs = ((dials.get(dial.id, dial), dial) for dial in ruleset.editable_values(after))
        turned = [_turned(was, now) for was, now in pairs if was.value != now.value]
        # Not everything has a dial.
        gauges = (
            f"now {gauge}" for gauge in ruleset.display.gauges(after) if gauge not in ruleset.display.gauges(before)
        )
        yield from turned or gauges
        spent = set(map(repr, ruleset.display.turn_actions(before))) != set(
            map(repr, ruleset.display.turn_actions(after))
        )
        yield from ["what it has left to spend differs"] * (spent and new.is_acting(who))


def _conditions(old: Fight, new: Fight, who: int) -> Iterator[str]:
    was, now = (
        Counter(each.chip(fight.turn.round) for each in fight.conditions[who].conditions) for fight in (old, new)
    )
    yield from (f"no longer {chip}" for chip in was - now)
    yield from (f"now {chip}" for chip in now - was)


def _seat(old: Fight, new: Fight, who: int) -> Iterator[str]:
    was, now = old.participants[who], new.participants[who]
    said = (
        (was.initiative != now.initiative, f"initiative {'none' if now.initiative is None else now.initiative}"),
        (was.hidden != now.hidden, "hidden" if now.hidden else "in plain sight"),
        (was.alias != now.alias, f"known as {now.alias}" if now.alias else "no alias"),
        (was.arrives != now.arrives, f"arrives in round {max(1, now.arrives)}"),
        ((was.group is None) != (now.group is None), "in a group" if now.group else "out of the group"),
    )
    return (words for differs, words in said if differs)


def _turns(old: Fight, new: Fight) -> Iterator[str]:
    def names(several: list[int]) -> list[str]:
        return [new.profiles[who].name for who in several if who in old.profiles and who in new.profiles]

    if names(old.lineup) != names(new.lineup):
        yield "The turn order differs"
    if (old.turn.round, old.active) != (new.turn.round, active := new.active):
        whose = f"the turn of {new.profiles[active].name}, in round {new.turn.round}" if active else "nobody's turn"
        yield f"It is {whose}"
    elif names(waiting_combatants(old)) != names(waiting_combatants(new)):
        yield f"Still to act in this round: {', '.join(names(waiting_combatants(new))) or 'nobody'}"
