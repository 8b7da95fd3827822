"""The players' version of a fight's log. It says how their view changed.

From the GM's log it copies only call-outs, and the rolls, notes and clocks that are public.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.fight.state import Fight
from gritkeeper.domain.names import base_name, join_nonempty
from gritkeeper.domain.views.player_view import PlayerPerspective, VisibleCombatant


class PlayerLine(NamedTuple):
    round: int
    by: str
    name: str
    summary: str

    def __str__(self) -> str:
        return join_nonempty(" · ", join_nonempty(" → ", self.by, self.name), self.summary)


def player_lines(before: PlayerPerspective, after: PlayerPerspective, lines: Sequence[LogLine]) -> Iterator[PlayerLine]:
    """Yield what the players saw of one log entry, given the GM's lines for it."""
    old, new = before.fight, after.fight
    yield from _public_lines(after, lines)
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
    yield from _turn_lines(before, after, lines)
    for who in (who for who in after.names if who in old_names):
        its_lines = [line for line in lines if line.who == who]
        if its_lines or _records_of(old, who) != _records_of(new, who):
            yield from _lines_about(who, before, after, its_lines)
    if new.turn.ended and not old.turn.ended:
        yield PlayerLine(round_, "", "", "The fight ends")


def _public_lines(after: PlayerPerspective, lines: Sequence[LogLine]) -> Iterator[PlayerLine]:
    """Before the fight the players see only the party, and the rolls and the notes that the GM shows."""
    fight = after.fight
    for line in lines:
        if line.is_public and (fight.has_begun or line.event != "clock"):
            name = after.names.get(line.who or 0, "")
            is_known = name and (fight.has_begun or fight.profiles[line.who or 0].side.is_party)
            yield PlayerLine(min(line.round, fight.turn.round), "", name if is_known else "", line.summary)


def _records_of(fight: Fight, who: int) -> tuple[object, ...]:
    participant = fight.participants[who]
    return fight.profiles[who], fight.pools[who], fight.conditions[who], participant.readied, participant.withdrawn


def _turn_lines(before: PlayerPerspective, after: PlayerPerspective, lines: Sequence[LogLine]) -> Iterator[PlayerLine]:
    was, now, round_ = before.turn, after.turn, after.fight.turn.round
    is_new_round = before.fight.turn.round != round_ and any(line.event == "turn" for line in lines)  # not set by hand
    if now.takers and (is_new_round or was.number != now.number or set(now.takers).isdisjoint(was.takers)):
        yield PlayerLine(round_, "", after.name_of_turn(), "turn starts" if now.number == 1 else "extra turn starts")
    elif now.acting and now.acting != was.acting and (was.interrupters or now.interrupters):
        name = after.names[now.interrupters[-1]] if now.interrupters else after.name_of_turn()
        interrupts = len(now.interrupters) > len(was.interrupters)
        yield PlayerLine(round_, "", name, "interrupts" if interrupts else "goes on with its turn")


def _lines_about(
    who: int, before: PlayerPerspective, after: PlayerPerspective, lines: Sequence[LogLine]
) -> Iterator[PlayerLine]:
    texts, attacker = list(_visible_changes(before.combatant(who), after.combatant(who))), ""
    for line in lines:
        if line.event == "hit" and line.attacker is not None and line.attacker in after.names:
            attacker = after.names[line.attacker]
            texts.insert(0, "miss" if line.is_miss else "hit")
        texts += [call_out for call_out in after.call_outs(line) if call_out.capitalize() not in texts]
    if texts:
        yield PlayerLine(after.fight.turn.round, attacker, after.names[who], "; ".join(texts))


def _visible_changes(was: VisibleCombatant, now: VisibleCombatant) -> Iterator[str]:
    if now.side != was.side:
        yield "changes sides"
    if was.has_withdrawn and not (now.has_withdrawn or now.down):
        yield "rejoins the fight"
    yield from (str(gauge) for gauge in now.gauges if str(gauge) not in map(str, was.gauges))
    if now.state and now.state != was.state:
        yield now.state
    old, new = (Counter(badge.caption for badge in combatant.badges) for combatant in (was, now))
    yield from (f"no longer {caption}" for caption in old - new)
    titles = {badge.caption: badge.title for badge in now.badges}
    yield from (f"now {titles[caption]}" for caption in new - old)
