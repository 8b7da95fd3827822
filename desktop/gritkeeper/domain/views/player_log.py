"""The players' version of a fight's log. It says how their view changed, and copies only call-outs from the GM's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.names import base_name, join_nonempty, name_of_group
from gritkeeper.domain.views.player_view import PlayerPerspective, VisibleCombatant


class PlayerLine(NamedTuple):
    round: int
    by: str
    name: str
    summary: str

    def __str__(self) -> str:
        return join_nonempty(" · ", join_nonempty(" → ", self.by, self.name), self.summary)


def player_lines(before: PlayerPerspective, after: PlayerPerspective, lines: Sequence[LogLine]) -> Iterator[PlayerLine]:
    """Yield what the players saw of one log entry, given the GM's lines for it. Before the fight there is nothing."""
    old, new = before.fight, after.fight
    if not new.has_begun:
        return
    round_ = new.turn.round
    old_names = before.names if old.has_begun else {}
    gone = (name for who, name in old_names.items() if who not in after.names)
    # These lines get the old round, since a new one that a hidden combatant opens is still a secret.
    yield from (PlayerLine(old.turn.round, "", name, "is gone") for name in gone)
    for who, name in after.names.items():
        if who not in old_names:
            yield PlayerLine(round_, "", name, join_nonempty("; ", "is here", after.combatant(who).description))
        elif base_name(old_names[who]) != base_name(name):
            yield PlayerLine(round_, "", old_names[who], f"is now known as {name}")
    acting = after.acting()
    if acting and (old.turn.round != round_ or set(acting).isdisjoint(before.acting())):
        yield PlayerLine(round_, "", name_of_group([after.names[who] for who in acting]), "turn starts")
    for who in (who for who in after.names if who in old_names):
        its_lines = [line for line in lines if line.who == who]
        was, now = ((fight.profiles[who], fight.pools[who], fight.conditions[who]) for fight in (old, new))
        if its_lines or was != now:
            yield from _lines_about(who, before, after, its_lines)
    if new.turn.ended and not old.turn.ended:
        yield PlayerLine(round_, "", "", "The fight ends")


def _lines_about(
    who: int, before: PlayerPerspective, after: PlayerPerspective, lines: Sequence[LogLine]
) -> Iterator[PlayerLine]:
    texts, attacker = list(_visible_changes(before.combatant(who), after.combatant(who))), ""
    for line in lines:
        if line.event == "hit" and line.attacker is not None and line.attacker in after.names:
            attacker = after.names[line.attacker]
            texts.insert(0, "hit" if line.landed else "miss")
        texts += [call_out for call_out in after.call_outs(line) if call_out.capitalize() not in texts]
    if texts:
        yield PlayerLine(after.fight.turn.round, attacker, after.names[who], "; ".join(texts))


def _visible_changes(was: VisibleCombatant, now: VisibleCombatant) -> Iterator[str]:
    yield from (str(gauge) for gauge in now.gauges if str(gauge) not in map(str, was.gauges))
    if now.state and now.state != was.state:
        yield now.state
    old, new = (Counter(badge.caption for badge in combatant.badges) for combatant in (was, now))
    yield from (f"no longer {caption}" for caption in old - new)
    yield from (f"now {caption}" for caption in new - old)
