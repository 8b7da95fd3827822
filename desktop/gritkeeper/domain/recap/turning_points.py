"""Picks the few events of a fight that matter most, and tells them in the order that they happened."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, groupby

from gritkeeper.domain.profile import Side
from gritkeeper.domain.recap.chronicle import CastMember, Chronicle, Event, EventKind
from gritkeeper.domain.recap.english import listed, number_in_words, round_in_words, sentence, without_article
from gritkeeper.domain.recap.naming import Namer

_WEIGHTS: dict[EventKind, int] = {
    "dead": 100,
    "side": 80,
    "phase": 75,
    "down": 70,
    "fled": 65,
    "surrendered": 65,
    "clock": 60,
    "breakthrough": 40,
}
_PARTY_BONUS, _CHIEF_BONUS, _CHIEF_DEFEAT_BONUS, _ONE_OF_MANY_PENALTY = 20, 5, 28, 35
_MAX_OF_A_KIND, _CLAUSES_PER_SENTENCE = 3, 2
_WAYS_OUT = (
    (("down", "dead"), "fell"),
    (("fled",), "fled"),
    (("surrendered",), "surrendered"),
    (("gone",), "dropped out of the fight"),
)
_VERBS_FOR_FALLS = ("brought down", "struck down", "took down")


@dataclass(eq=False)
class _Point:
    """One clause: the same thing, which happened in one round to one or more members."""

    event: Event  # the first of them
    undone_in: int | None = None  # the round in which they got back up, came back, or changed sides again
    is_repeat: bool = False  # they had fallen before
    members: list[CastMember] = field(default_factory=list)

    @property
    def is_defeat(self) -> bool:
        return self.event.kind in ("down", "fled", "surrendered") and self.undone_in is None


def tell_turning_points(chronicle: Chronicle, namer: Namer, limit: int) -> list[str]:
    """Return the sentences for at most `limit` points. One more sums up the beaten enemies who are in none."""
    points = _most_important(_points(chronicle.events, namer), namer, chronicle.chief_enemy, limit)
    # These are the ones whose lasting fall, flight or surrender has been told.
    beaten = [member for member in chronicle.cast if member.was_out]
    sentences, verbs = list[str](), cycle(_VERBS_FOR_FALLS)
    for round_, its_points in groupby(points, key=lambda point: point.event.round):
        clauses = []
        for point in its_points:
            clauses.append(_clause(point, namer, beaten if point.is_defeat else (), verbs))
            beaten += point.members if point.is_defeat else []
        sentences += _sentences(_when(chronicle, round_), _with_shared_subjects(clauses))
    if others := _other_defeats(chronicle, namer, beaten):
        last = f"{', '.join(others[:-1])}, and {others[-1]}" if len(others) > 1 else others[0]
        sentences.append(sentence(f"along the way, {last}" if sentences else last))
    return sentences


def _points(events: Sequence[Event], namer: Namer) -> list[_Point]:
    """Keep the first of each kind of thing that happened to a member, and the fall that it did not get up from."""
    histories = defaultdict[CastMember | None, list[tuple[int, Event]]](list)
    for index, event in enumerate(events):
        is_enemy_death = event.kind == "dead" and event.who is not None and not event.who.side.is_party
        histories[event.who].append((index, event._replace(kind="down") if is_enemy_death else event))
    singles = sorted((each for history in histories.values() for each in _points_of(history)), key=lambda x: x[0])
    points: dict[object, _Point] = {}
    for _, point in singles:
        kind, round_, who, by, text = point.event
        is_minor = who is not None and namer.is_one_of_many(who)
        if not (is_minor and kind == "breakthrough"):
            shares_with = who if kind == "breakthrough" else who and (who.side, is_minor)
            key = kind, round_, by, text, point.undone_in, point.is_repeat, shares_with
            points.setdefault(key, point).members.extend([who] if who else [])
    return list(points.values())


def _points_of(history: Sequence[tuple[int, Event]]) -> Iterator[tuple[int, _Point]]:
    """Yield one member's points, each with its place among all the events."""
    seen = set[object]()
    last_fall: tuple[int, Event] | None = None  # if it has not got up since
    for position, (index, event) in enumerate(history):
        key = event.kind, event.text if event.kind in ("phase", "clock") else ""
        if event.kind == "standing":
            last_fall = None
        elif event.kind == "down" and not last_fall:
            last_fall = index, event
        if event.kind != "standing" and key not in seen:
            seen.add(key)
            undone_in = _undone_in(event, (later for _, later in history[position + 1 :]))
            yield index, _Point(event, undone_in)
            if event.kind == "down" and undone_in is not None:
                seen.add("got up")
    if last_fall and "got up" in seen:
        yield last_fall[0], _Point(last_fall[1], is_repeat=True)


def _undone_in(event: Event, later: Iterator[Event]) -> int | None:
    if event.kind in ("phase", "breakthrough", "clock"):
        return None
    opposite = "side" if event.kind == "side" else "standing"
    return next((each.round for each in later if each.kind == opposite), None)


def _most_important(points: list[_Point], namer: Namer, chief: CastMember | None, limit: int) -> list[_Point]:
    def is_minor(point: _Point) -> bool:
        return any(map(namer.is_one_of_many, point.members))

    def weight(point: _Point) -> tuple[int, int]:
        kind, members = point.event.kind, point.members
        if is_minor(point):
            adjustment = -_ONE_OF_MANY_PENALTY
        elif chief in members:
            adjustment = _CHIEF_DEFEAT_BONUS if kind in ("down", "fled", "surrendered") else _CHIEF_BONUS
        else:
            adjustment = _PARTY_BONUS if kind == "down" and any(member.side.is_party for member in members) else 0
        return _WEIGHTS[kind] + adjustment, sum(member.hit_count for member in members)

    kept, counts = set[_Point](), Counter[object]()
    for point in sorted(points, key=weight, reverse=True):
        kind = point.event.kind, is_minor(point), any(member.side.is_enemy for member in point.members)
        counts[kind] += 1
        most = 1 if point.event.kind == "breakthrough" else 2 if is_minor(point) else _MAX_OF_A_KIND
        if counts[kind] <= most and len(kept) < limit:
            kept.add(point)
    # To tell of some goblins' defeats would suggest that there were no others, so those are all told or all summed up.
    minor_defeats = {point for point in points if point.is_defeat and is_minor(point)}
    if not minor_defeats <= kept:
        kept -= minor_defeats
    got_up = {member for point in kept if point.event.kind == "down" and point.undone_in for member in point.members}
    for point in kept:
        point.is_repeat = point.is_repeat and got_up.issuperset(point.members)
    return [point for point in points if point in kept]


def _clause(point: _Point, namer: Namer, earlier: Sequence[CastMember], verbs: Iterator[str]) -> tuple[str, str]:
    """Return the subject, and the rest."""
    event, names = point.event, namer.several(point.members, earlier)
    by = namer.one(event.by) if event.by else ""
    match event.kind:
        case "down" | "dead":
            return _fall_clause(point, names, by, verbs)
        case "breakthrough":
            what = f"{names}'s {'armor' if event.text == 'armor' else 'defences'}"
            return (by, f"broke through {what}") if by else (what, "gave way")
        case "phase":
            return names, f"entered {_phase_in_words(event.text)}"
        case "clock":
            return f"the clock “{event.text}”", "filled up"
        case "side":
            went = "went over to the enemy" if Side(event.text).is_enemy else "came over to the party's side"
            return names, f"{went} for a time" if point.undone_in else went
    return names, f"{event.kind} but later rejoined the fight" if point.undone_in else event.kind


def _phase_in_words(name: str) -> str:
    if not name:
        return "a new phase"
    return name if "phase" in name.lower() else f"the {without_article(name)} phase"


def _fall_clause(point: _Point, names: str, by: str, verbs: Iterator[str]) -> tuple[str, str]:
    is_death, again = point.event.kind == "dead", " again" if point.is_repeat else ""
    if point.undone_in is None:
        if by:
            return by, f"killed {names}" if is_death else f"{next(verbs)} {names}{again}"
        return names, "died" if is_death else f"went down{again}"
    rounds_later = point.undone_in - point.event.round
    recovery = "was brought back" if is_death else "got back up"
    if rounds_later > 0:
        recovery += " a round later" if rounds_later == 1 else f" {number_in_words(rounds_later)} rounds later"
    if by and not is_death:
        return by, f"{next(verbs)} {names}, who {recovery}"
    return names, f"{'died' if is_death else 'went down'} but {recovery}"


def _with_shared_subjects(clauses: Sequence[tuple[str, str]]) -> list[str]:
    """Join neighbours that have one subject. "A Goblin" twice may be two goblins, so those stay apart."""
    texts = []
    for subject, its_clauses in groupby(clauses, key=lambda clause: clause[0]):
        predicates = [predicate for _, predicate in its_clauses]
        if subject.startswith(("a ", "an ", "another ")) or any(", who " in each for each in predicates[:-1]):
            texts += [f"{subject} {predicate}" for predicate in predicates]
        else:
            texts.append(f"{subject} {listed(predicates)}".replace(" phase and entered ", " phase and then "))
    return texts


def _when(chronicle: Chronicle, round_: int) -> str:
    if chronicle.rounds <= 1:
        return ""
    is_last = chronicle.has_ended and round_ == chronicle.rounds
    return f"in {'the last round' if is_last else round_in_words(round_)}, "


def _sentences(opening: str, clauses: Sequence[str]) -> Iterator[str]:
    openings = iter((opening, "then ", "after that, "))
    for start in range(0, len(clauses), _CLAUSES_PER_SENTENCE):
        yield sentence(next(openings, "") + ", and ".join(clauses[start : start + _CLAUSES_PER_SENTENCE]))


def _other_defeats(chronicle: Chronicle, namer: Namer, told: Sequence[CastMember]) -> list[str]:
    """Return a clause for each way in which enemies left the fight, of those that no point has told."""
    earlier, clauses = dict.fromkeys(told), []
    for fates, verb in _WAYS_OUT:
        enemies = (member for member in chronicle.cast if member.side.is_enemy and member not in earlier)
        if members := [member for member in enemies if member.fate in fates]:
            credit = _credit(chronicle, namer, members) if members[0].has_fallen else ""
            clauses.append(f"{namer.several(members, earlier)} {verb}{credit}")
            earlier |= dict.fromkeys(members)
    return clauses


def _credit(chronicle: Chronicle, namer: Namer, fallen: Sequence[CastMember]) -> str:
    """Return the words that name whoever felled the most of them."""
    felled_by: dict[CastMember | None, CastMember | None] = {}
    for event in chronicle.events:
        if event.kind == "standing":
            felled_by.pop(event.who, None)
        elif event.kind in ("down", "dead"):
            felled_by.setdefault(event.who, event.by)
    for best, count in Counter(filter(None, map(felled_by.get, fallen))).most_common(1):
        if count == len(fallen):
            return f" to {namer.one(best)}"
        if count > 1:
            return f", {number_in_words(count)} of them to {namer.one(best)}"
    return ""
