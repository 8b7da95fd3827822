"""What the players may know of a fight. The player display and the handout are given this, and never the fight."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from gritkeeper.domain.fight import Fight
from gritkeeper.domain.gauge import Bar, Gauge
from gritkeeper.domain.naming import name_of_group, stem
from gritkeeper.domain.profile import Side
from gritkeeper.domain.receipt import BREAKTHROUGH, Line, Step
from gritkeeper.domain.rules import Games
from gritkeeper.domain.values import but

_WORD = re.compile(r"[^\W\d_]{3,}")
_HURT = ((1, "Unhurt"), (0.5, "Hurt"), (0.25, "Badly hurt"), (0, "Barely standing"))  # from this share of health


class Disclosure(NamedTuple):
    """How much of an enemy the players are told. Their own side they see in full."""

    health: str = "words"  # or "numbers", or "nothing"
    defences: str = "usual"  # or "all", or "nothing"


class Badge(NamedTuple):
    text: str
    ticks: bool = False
    warns: bool = False


@dataclass(frozen=True)
class Seen:
    """A combatant, or a group by the first one standing that has been touched."""

    name: str
    side: Side
    ruleset: str
    gauges: tuple[Gauge, ...]
    state: str  # its health in words, or how many of a group stand
    reminder: str
    badges: tuple[Badge, ...]
    portrait: str
    down: bool
    dire: bool  # as `state` tells
    acting: bool = False
    is_next: bool = False

    def __str__(self) -> str:
        said = (*map(str, self.gauges), self.state, self.reminder, *(badge.text for badge in self.badges))
        return f"{self.name}: {'; '.join(filter(None, said))}"


@dataclass(frozen=True)
class View:
    round: int = 0
    over: bool = False
    seen: tuple[Seen, ...] = ()


class Moment(NamedTuple):
    word: str
    said: str
    reminder: str = ""

    @property
    def is_great(self) -> bool:
        return self.word == BREAKTHROUGH


class Audience:
    def __init__(self, fight: Fight, games: Games, disclosure: Disclosure) -> None:
        self._fight, self._games, self._disclosure = fight, games, disclosure
        self._names = _known_as(fight)
        self._secret_words = _words(profile.name for profile in fight.profiles.values()) - _words(self._names.values())

    def view(self) -> View:
        fight = self._fight
        groups = fight.in_groups(self._names)
        acting = next((group for group in groups if any(map(fight.is_acting, group))), None)
        following = self._next(acting or [])
        seen = (replace(self._group(group), acting=group is acting, is_next=following in group) for group in groups)
        return View(fight.turn.round, fight.turn.ended, tuple(seen))

    def moment(self, lines: Sequence[Line]) -> Moment | None:
        """The one most worth a cheer."""
        moments = [
            self._moment(line, step.call_out)
            for line in lines
            for step in line.receipt
            if step.call_out and line.who in self._names and self._is_told(line.who, line, step)
        ]
        return max(reversed(moments), key=lambda moment: moment.is_great, default=None)

    def _is_told(self, who: int, line: Line, step: Step) -> bool:
        if self._is_down(who):  # that is the news, and not the breakthrough on the way
            return step.layer in ("health", None)
        if self._fight.profiles[who].side != "enemy" or (step.layer is None and line.event != "hit"):
            return True
        return (self._disclosure.health if step.layer in ("health", None) else self._disclosure.defences) != "nothing"

    def _moment(self, line: Line, word: str) -> Moment:
        assert line.who is not None
        name, by = self._names[line.who], self._names.get(line.attacker or 0)
        return Moment(word, f"{by} → {name}" if by and by != name else name, self._one(line.who).reminder)

    def _is_down(self, who: int) -> bool:
        return self._games.is_down(self._fight, who)

    def _is_untouched(self, who: int) -> bool:
        fight, profile = self._fight, self._fight.profiles[who]
        return not fight.borne[who].conditions and fight.pools[who] == self._games[profile.ruleset].ruleset.whole(
            profile.stats
        )

    def _next(self, acting: Sequence[int]) -> int | None:
        fight = self._fight
        if not fight.begun or fight.turn.ended:
            return None
        due = (who for who in (*fight.waiting(), *fight.lineup) if who in self._names and who not in acting)
        return next((who for who in due if fight.profiles[who].side != "enemy" or not self._is_down(who)), None)

    def _group(self, members: Sequence[int]) -> Seen:
        standing = [who for who in members if not self._is_down(who)]
        face = self._one(min(standing or members, key=self._is_untouched))
        if len(members) == 1:
            return face
        name = name_of_group([self._names[who] for who in members])
        return replace(face, name=name, dire=False, state=f"{len(standing)} standing" if standing else "All down")

    def _one(self, who: int) -> Seen:
        fight, (health, defences) = self._fight, self._disclosure
        profile, target = fight.profiles[who], fight.target(who)
        ruleset, is_foe = self._games[profile.ruleset].ruleset, profile.side == "enemy"
        if not is_foe:
            health, defences = "numbers", "all"

        def is_told(gauge: Gauge) -> bool:
            if gauge.layer == "health":
                return health == "numbers"
            return defences == "all" or (defences == "usual" and gauge.label not in ruleset.unseen)

        down, left = ruleset.is_down(target), ruleset.health_left(target)
        words = next(word for least, word in _HURT if left >= least) * (health == "words")
        badges = [Badge(warning, warns=True) for warning in ruleset.warnings(target) if health == "numbers"]
        badges += [
            Badge(
                but(condition, name=self._condition_name(who, condition.name)).chip(fight.turn.round),
                ticks=bool(condition.tick),
            )
            for condition in target.conditions
            if not (is_foe and condition.payload)  # a timed ability is one of its stats
        ]
        return Seen(
            name=self._names[who],
            side=profile.side,
            ruleset=profile.ruleset,
            gauges=tuple(self._labelled(gauge) for gauge in ruleset.gauges(target) if is_told(gauge)),
            state=ruleset.down_as(target) if down else words,
            reminder="" if down or defences == "nothing" else ruleset.reminder(target),
            badges=tuple(badges),
            portrait="" if fight.seats[who].alias else profile.portrait,
            down=down,
            dire=bool(words) and left < _HURT[1][0],
        )

    def _condition_name(self, who: int, name: str) -> str:
        game = self._games[self._fight.profiles[who].ruleset]
        return name if game.condition_kind(name) in game.catalogue else self._without_secrets(name)

    def _labelled(self, gauge: Gauge) -> Gauge:
        """Only an outer pool has a name that the GM chose."""
        return (
            replace(gauge, label=self._without_secrets(gauge.label))
            if gauge.layer == "guard" and isinstance(gauge, Bar)
            else gauge
        )

    def _without_secrets(self, text: str) -> str:
        """For such as "Charmed by Strahd"."""
        masked = _WORD.sub(lambda word: "someone" if word[0].casefold() in self._secret_words else word[0], text)
        return re.sub("someone( someone)+", "someone", masked)


def _words(names: Iterable[str]) -> set[str]:
    return {word.casefold() for name in names for word in _WORD.findall(name)} - {"the", "and"}


def _known_as(fight: Fight) -> dict[int, str]:
    """Those in sight, in turn order. One who is alone under its name loses a number that would tell of others."""
    own = {who: profile.name for who, profile in fight.profiles.items()}
    sharing: dict[str, list[int]] = {}
    for who in filter(fight.is_in_sight, sorted(own)):
        sharing.setdefault(fight.seats[who].alias or stem(own[who]), []).append(who)
    kinds, known = Counter(map(stem, own.values())), {}
    for name, several in sharing.items():
        are_alike = len({stem(own[who]) for who in several}) == 1
        for at, who in enumerate(several, 1):
            number = own[who].removeprefix(stem(own[who])) if are_alike else f" {at}"
            is_telling = fight.seats[who].alias or kinds[name] > 1 or number == " 1"
            known[who] = name if len(several) == 1 and is_telling else name + number
    return {who: known[who] for who in fight.lineup if who in known}
