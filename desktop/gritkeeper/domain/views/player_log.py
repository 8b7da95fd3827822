"""The players' version of a fight's log. It tells how their view changed, and takes no text from the GM's log."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gritkeeper.domain.damage.receipt import LogLine
from gritkeeper.domain.names import name_of_group, stem
from gritkeeper.domain.views.player_view import PlayerPerspective, VisibleCombatant


class PlayerLine(NamedTuple):
    round: int
    by: str
    name: str
    what: str

    def __str__(self) -> str:
        parties = " → ".join(filter(None, (self.by, self.name)))
        return " · ".join(filter(None, (parties, self.what)))


def player_lines(before: PlayerPerspective, after: PlayerPerspective, lines: Sequence[LogLine]) -> Iterator[PlayerLine]:
    """Tell what the players saw of one step, whose lines those are. Nothing is told of a fight before it begins."""
    old, new = before.fight, after.fight
    if not new.begun:
        return
    round_, known = new.turn.round, before.names if old.begun else {}
    gone = (name for who, name in known.items() if who not in after.names)
    # They leave in the old round. Whether the players see a new one begin depends on who opens it, which may be secret.
    yield from (PlayerLine(old.turn.round, "", name, "is gone") for name in gone)
    for who, name in after.names.items():
        if who not in known:
            yield PlayerLine(round_, "", name, "; ".join(filter(None, ("is here", after.combatant(who).description))))
        elif stem(known[who]) != stem(name):
            yield PlayerLine(round_, "", known[who], f"is now known as {name}")
    if (acting := after.acting()) and (old.turn.round != round_ or not set(acting) & set(before.acting())):
        yield PlayerLine(round_, "", name_of_group([after.names[who] for who in acting]), "turn starts")
    for who in (who for who in after.names if who in known):
        own = [line for line in lines if line.who == who]
        if own or (old.profiles[who], old.pools[who], old.conditions[who]) != (
            new.profiles[who],
            new.pools[who],
            new.conditions[who],
        ):
            yield from _told_of(who, before, after, own)
    if new.turn.ended and not old.turn.ended:
        yield PlayerLine(round_, "", "", "The fight ends")


def _told_of(
    who: int, before: PlayerPerspective, after: PlayerPerspective, lines: Sequence[LogLine]
) -> Iterator[PlayerLine]:
    said, by = list(_differences(before.combatant(who), after.combatant(who))), ""
    for line in lines:
        if line.event == "hit" and line.attacker is not None and line.attacker in after.names:
            by, said = after.names[line.attacker], ["hit" if line.landed else "miss", *said]
        said += [word for word in after.call_outs(line) if word.capitalize() not in said]
    if said:
        yield PlayerLine(after.fight.turn.round, by, after.names[who], "; ".join(said))


def _differences(was: VisibleCombatant, now: VisibleCombatant) -> Iterator[str]:
    yield from (str(gauge) for gauge in now.gauges if str(gauge) not in map(str, was.gauges))
    if now.state and now.state != was.state:
        yield now.state
    old, new = (Counter(badge.caption for badge in seen.badges) for seen in (was, now))
    yield from (f"no longer {caption}" for caption in old - new)
    yield from (f"now {caption}" for caption in new - old)
