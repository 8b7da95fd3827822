"""Numbers, plurals and articles for names that the GM typed. Where it is in doubt, it leaves a name as it is."""

import re
from collections.abc import Sequence

from gritkeeper.domain.recap.vocabulary import CREATURE_NOUNS, LEADER_NOUNS, THING_NOUNS, TITLES

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_ARTICLE = re.compile(r"^(?:the|an?) +(?=\S)", re.IGNORECASE)
# The noun of a name is its last word, or the last before "of", a comma or a bracket: "Priest of Ash", "Rat (giant)".
_PARTS = re.compile(r"(.*?)(\S+?)((?: of |, | \().*)?", re.DOTALL)
_PLURAL_ENDINGS = (
    (r"(fish|folk|kin|sheep|deer|undead|spawn|[^su]s|[^e]ed)$", r"\1"),
    (r"(shaman|human|talisman)$", r"\1s"),
    (r"(m)an$", r"\1en"),
    (r"(child)$", r"\1ren"),
    (r"^(m)ouse$", r"\1ice"),
    (r"(wol|el|dwar|thie)f$", r"\1ves"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(arch)$", r"\1s"),
    (r"(s|x|z|ch|sh)$", r"\1es"),
    (r"$", "s"),
)


def number_in_words(number: int) -> str:
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else f"{number:,}"


def counted(number: int, noun: str) -> str:
    """Return "one round" or "three rounds"."""
    return f"{number_in_words(number)} {noun if number == 1 else plural(noun) or noun}"


def round_in_words(number: int) -> str:
    return f"the {_ORDINALS[number - 1]} round" if 0 < number <= len(_ORDINALS) else f"round {number}"


def points_of(number: int, label: str) -> str:
    """Return "3 Wounds" or "1 Wound", for a gauge with that label."""
    return f"{number:,} {re.sub('(?<=[^sSuU])[sS]$', '', label) if number == 1 and len(label) > 3 else label}"


def listed(phrases: Sequence[str]) -> str:
    """Return "A, B and C". If a phrase has an "and" of its own, a comma comes before the last."""
    if len(phrases) < 2:
        return "".join(phrases)
    has_inner_list = any(" and " in phrase for phrase in phrases)
    return f"{', '.join(phrases[:-1])}{',' if has_inner_list else ''} and {phrases[-1]}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def without_article(name: str) -> str:
    return _ARTICLE.sub("", name)


def _split_at_noun(name: str) -> tuple[str, str, str]:
    match = _PARTS.fullmatch(name)
    return (match[1], match[2], match[3] or "") if match else ("", name, "")


def plural(name: str) -> str | None:
    """Return the plural, or None if the name does not look like English."""
    start, noun, end = _split_at_noun(without_article(name))
    if not re.search("[A-Za-z]{2}$", noun):
        return None
    pattern, ending = next(rule for rule in _PLURAL_ENDINGS if re.search(rule[0], noun, re.IGNORECASE))
    return start + re.sub(pattern, ending, noun, count=1, flags=re.IGNORECASE) + end


def takes_article(name: str) -> bool:
    """Return True of "River Troll" and "Robed giant", and False of "Ember", "Sgt Harrow" and "The Bellringer"."""
    start, noun, _ = _split_at_noun(name)
    words = [word.lower().rstrip(".") for word in start.split()]
    is_proper = bool(words) and words[0] in TITLES
    if is_proper or any(word in ("the", "a", "an") or word.endswith(("'s", "’s")) for word in words):
        return False
    return noun.lower() in CREATURE_NOUNS or (bool(words) and noun.isascii() and noun.isalpha() and noun.islower())


def is_thing(name: str) -> bool:
    """Return True of "Reactor Vent", which neither stands nor falls."""
    return _split_at_noun(name)[1].lower() in THING_NOUNS


def short_noun(name: str) -> str | None:
    """Return "giant" for "Robed giant" and "Saint" for "The Furnace Saint", and None for "Ogre" and "Sgt Wolf"."""
    description = without_article(name)
    noun = _split_at_noun(description)[1]
    return noun if noun != description and noun.lower() in CREATURE_NOUNS and takes_article(description) else None


def with_the(name: str) -> str:
    return f"the {name}" if takes_article(name) else name


def with_a(name: str) -> str:
    starts_with_vowel = re.match("(?!uni[^mn]|eu|one|use)[aeiou]|hon[oe]|heir", name, re.IGNORECASE)
    return f"{'an' if starts_with_vowel else 'a'} {name}"


def at_first_mention(name: str) -> str:
    """Return "a River Troll", "the Hive Queen" or "Ember"."""
    if not takes_article(name):
        return name
    return with_the(name) if _split_at_noun(name)[1].lower() in LEADER_NOUNS else with_a(name)
