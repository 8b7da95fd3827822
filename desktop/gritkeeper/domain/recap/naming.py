"""Names members of a cast as a storyteller would: "both Goblins", and never "Goblin 1 and Goblin 2"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from gritkeeper.domain.names import base_name
from gritkeeper.domain.profile import Side
from gritkeeper.domain.recap.chronicle import CastMember
from gritkeeper.domain.recap.english import (
    at_first_mention,
    listed,
    number_in_words,
    plural,
    short_noun,
    with_a,
    with_the,
    without_article,
)

_MAX_LISTED = 6


def _kind_of(member: CastMember) -> tuple[str, str]:
    """Namesakes on one side are of a kind. A party member's number is a part of its name."""
    return member.name if member.first_side.is_party else base_name(member.name), member.first_side


class Namer:
    def __init__(self, cast: Iterable[CastMember]) -> None:
        self._sizes = Counter(map(_kind_of, cast))

    def is_one_of_many(self, member: CastMember) -> bool:
        return self._sizes[_kind_of(member)] > 1

    def one(self, member: CastMember) -> str:
        return self.several([member])

    def several(self, members: Sequence[CastMember], earlier: Iterable[CastMember] = ()) -> str:
        """Name those whom the listener knows of. The same has been said already of those in `earlier`."""
        told = Counter(map(_kind_of, earlier))
        kinds = _by_kind(members)
        return _shortened([(self._known(each, told[kind]), len(each)) for kind, each in kinds.items()])

    def introduced(self, members: Sequence[CastMember], earlier: Iterable[CastMember] = ()) -> str:
        """Name those whom the listener has not heard of. The most active are sure to be named."""
        told, kinds = set(map(_kind_of, earlier)), _by_kind(members)
        ranked = sorted(kinds, key=lambda kind: -sum(member.hit_count for member in kinds[kind]))
        return _shortened([(self._new(kinds[kind], kind in told), len(kinds[kind])) for kind in ranked])

    def with_namesakes(self, member: CastMember) -> str:
        """Return "the Goblins" for one of the goblins."""
        if not self.is_one_of_many(member):
            return self.one(member)
        name = base_name(member.name)
        return f"the {plural(name)}" if plural(name) else name

    def without_repeats(self, paragraph: str) -> str:
        """After its first mention, call the Robed giant "the giant", unless that could mean somebody else."""
        for (name, side), size in self._sizes.items():
            if size > 1 or side == Side.PARTY or not (noun := short_noun(name)):
                continue
            description = without_article(name)
            start, mention, rest = paragraph.partition(description)
            if description in rest and sum(noun.lower() in other.lower() for other, _ in self._sizes) == 1:
                paragraph = start + mention + _with_short_name(rest, description, noun)
        return paragraph

    def _new(self, members: Sequence[CastMember], are_more: bool) -> str:
        first = members[0]
        if self.is_one_of_many(first):
            return _some(base_name(first.name), len(members), are_more)
        return first.name if first.first_side.is_party else at_first_mention(first.name)

    def _known(self, members: Sequence[CastMember], told: int) -> str:
        first, count = members[0], len(members)
        name, size = base_name(first.name), self._sizes[_kind_of(first)]
        if size == 1:
            return first.name if first.first_side.is_party else with_the(first.name)
        if (many := plural(name)) and count == size:
            return f"both {many}" if size == 2 else f"all {number_in_words(size)} {many}"
        if many and told + count == size:
            return f"the last {without_article(name)}" if count == 1 else f"the last {number_in_words(count)} {many}"
        return _some(name, count, are_more=told > 0)


def _with_short_name(text: str, description: str, noun: str) -> str:
    """Leave what is in quotes alone."""

    def shorten(match: re.Match[str]) -> str:
        if match[0].startswith("“"):
            return match[0]
        return f"{'The' if text.endswith(('. ', '! ', '? '), 0, match.start()) else 'the'} {noun}"

    return re.sub(rf"“[^”]*”|\b[Tt]he {re.escape(description)}(?!\w| \d)", shorten, text)


def _by_kind(members: Iterable[CastMember]) -> dict[tuple[str, str], list[CastMember]]:
    kinds: dict[tuple[str, str], list[CastMember]] = {}
    for member in members:
        kinds.setdefault(_kind_of(member), []).append(member)
    return kinds


def _some(name: str, count: int, are_more: bool) -> str:
    if not (many := plural(name)):
        return f"{name} × {count}" if count > 1 else name
    if count == 1:
        return f"another {without_article(name)}" if are_more else with_a(without_article(name))
    return f"{number_in_words(count)} more {many}" if are_more else f"{number_in_words(count)} {many}"


def _shortened(phrases: list[tuple[str, int]]) -> str:
    """List the phrases, each of which comes with the number that it stands for. A long list ends in "nine others"."""
    if len(phrases) <= _MAX_LISTED:
        return listed([phrase for phrase, _ in phrases])
    named, others = phrases[: _MAX_LISTED - 2], phrases[_MAX_LISTED - 2 :]
    return listed([*(phrase for phrase, _ in named), f"{number_in_words(sum(count for _, count in others))} others"])
