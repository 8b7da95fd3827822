"""Tells a pasted statblock from the ordinary text that a field takes. It only glances at the text, and reads none."""

import re
from collections.abc import Iterable
from functools import lru_cache

from gritkeeper.domain.ruleset.base import AnyRuleset
from gritkeeper.exchange.parsing.cells import field_label

_GLANCE = 5000  # characters
_HEALTH_LABELS = ("hp", "hits", "health", "hit points", "hd", "hit dice")
_FOREIGN_HEALTH_LABELS = ("tp", "pv", "pg", "trefferpunkte", "points de vie", "puntos de golpe")
_OTHER_LABELS = ("ac", "armor class", "armour class", "armor", "armour", "str", "dex", "speed", "ca", "rk", "morale")
_DICE = re.compile(r"(?<![^\W\d])[dw]\d", re.IGNORECASE)
_DATA = re.compile(r"""\{\s*["']|\[\s*\{|<[a-z?!][^<>]*>.*</|```""", re.IGNORECASE)


@lru_cache(16)
def _stat_pattern(labels: tuple[str, ...]) -> re.Pattern[str]:
    """Match `HP 9`, `**HP:** 9` or `9 HP`, but no modifier such as `HP +9`, and no dice such as `2d6 HP`."""
    label = "|".join(re.escape(each) for each in labels if each)
    return re.compile(rf"(?<!\w)(?:{label})[\s:=*_|]{{0,8}}\d|(?<![\w+-])\d{{1,7}} ?(?:{label})(?!\w)", re.IGNORECASE)


def _patterns(rulesets: Iterable[AnyRuleset]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the patterns of health and of any other stat."""
    health, others = [*_HEALTH_LABELS, *_FOREIGN_HEALTH_LABELS], list(_OTHER_LABELS)
    for ruleset in rulesets:
        health += (heading.lower() for heading in ruleset.conversion.health_headings)
        for name, field in ruleset.stats_model.model_fields.items():
            (health if name == ruleset.health_stat else others).append(field_label(name, field).lower())
    return _stat_pattern(tuple(health)), _stat_pattern(tuple(each for each in others if each not in health))


def has_several_lines(text: str) -> bool:
    return len(text[:_GLANCE].strip().splitlines()) > 1


def is_one_line_statblock(text: str, rulesets: Iterable[AnyRuleset]) -> bool:
    """Return whether the line is data or markup, or gives health together with another stat or some dice."""
    line, (health, others) = text[:_GLANCE].strip(), _patterns(rulesets)
    return bool(_DATA.match(line) or (health.search(line) and (others.search(line) or _DICE.search(line))))


def has_line_of_health(text: str, rulesets: Iterable[AnyRuleset]) -> bool:
    """Return whether it has several lines, one of which starts with a stat, and gives health. Prose does not."""
    text, (health, others) = text[:_GLANCE], _patterns(rulesets)
    starts = (line.lstrip(' \t>*_|-"') for line in text.splitlines()[1:])
    return bool(health.search(text)) and any(
        line[:1].isalpha() and (health.match(line) or others.match(line)) for line in starts
    )
