"""Reads a Multiattack's text into the `times` and `then` of the attacks that it names."""

import re
from collections.abc import Sequence

from gritkeeper.domain.ruleset.creature import NeutralAttack
from gritkeeper.exchange.parsing.limits import base_name
from gritkeeper.exchange.parsing.text import sentences_of

_MAX_LENGTH = 600  # of the text that is read, since each count in it is tried with each attack
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_COUNT = rf"(?:{'|'.join(_COUNTS)})"
_NEXT_OPTION = re.compile(rf"\bor (?=(?:it )?(?:makes? |uses? )?{_COUNT}\b|uses?\b)")
_IS_AN_EXCEPTION = re.compile(r"^if |^while |^when |replace|in place of|instead|different")
_REMARK = re.compile(r", (?:each|any) of which .*")
_ONLY_ONE = re.compile(r", only one of which (.*)")

_Option = list[tuple[NeutralAttack, int]]  # the attacks of one action, each with its count


def name_pattern(attack: NeutralAttack) -> str:
    """Return a pattern for the attack's name in a sentence, in the singular or the plural."""
    return rf"\b{re.escape(base_name(attack.name).removesuffix('s'))}s?\b"


def _named_in(words: str, attacks: Sequence[NeutralAttack]) -> list[NeutralAttack]:
    """Return the attacks that the words name, in order. Failing that, `its stinger` names Tail Stinger."""
    found = [(match, each) for each in attacks if (match := re.search(name_pattern(each), words))]
    if not found and (owned := re.search(r"with its (\w+)", words)):
        return [each for each in attacks if base_name(each.name).endswith(f" {owned[1]}")][:1]
    return [each for _, each in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end()))]


def _read_option(text: str, attacks: Sequence[NeutralAttack]) -> list[_Option]:
    """Read `one with its bite and two with its claws`. `two melee attacks` gives an option for each such attack."""
    option: _Option = []
    if only_one := _ONLY_ONE.search(text):
        text, once = text[: only_one.start()], _named_in(only_one[1], attacks)
        attacks = [attack for attack in attacks if attack not in once]
    count, others = 0, list[NeutralAttack]()
    for count_word, words in re.findall(rf"\b({_COUNT})\b(.*?)(?=\b{_COUNT}\b|$)", text):
        count = _COUNTS[count_word]
        if named := _named_in(words, attacks):
            option.append((named[0], count))
            others = named[1:] if " or " in words else []
    if len(option) == 1:
        return [option, *([(other, option[0][1])] for other in others)]
    if not option and (kind := re.search(rf"\b{_COUNT} (melee |ranged |weapon )?attacks\W*$", text)):
        wanted = {"melee ": (False,), "ranged ": (True,)}.get(kind[1], (False, True))
        return [[(attack, count)] for attack in attacks if attack.ranged in wanted]
    return [option] if option else []


def apply_multiattack(text: str, attacks: Sequence[NeutralAttack]) -> bool:
    """Give the attacks their `times` and `then`, and return whether any has them.

    An attack has one number of times. So of two options that share an attack, only the first is kept.
    """
    used: set[str] = set()
    all_sentences = (_REMARK.sub("", each.lower()) for each in sentences_of(text[:_MAX_LENGTH]))
    sentences = (each for each in all_sentences if not _IS_AN_EXCEPTION.search(each))
    for part in (part for sentence in sentences for part in _NEXT_OPTION.split(sentence)):
        for option in _read_option(part, attacks):
            names = [attack.name for attack, _ in option]
            if used.isdisjoint(names) and len(set(names)) == len(names) and sum(count for _, count in option) > 1:
                used.update(names)
                for attack, count in option:
                    attack.ruleset_fields["times"] = count
                option[0][0].ruleset_fields["then"] = names[1:]
    return bool(used)
