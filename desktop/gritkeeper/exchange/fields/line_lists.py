"""Joins to each field of a line the later items of its list, as in `Saves Dex +4, Con +2` or `AC 17, touch 11`."""

import re
from collections.abc import Sequence

from gritkeeper.domain.ruleset.creature import ABILITIES, DAMAGE_TRAITS
from gritkeeper.exchange.fields.neutral import SAVES
from gritkeeper.exchange.fields.stat_line import Field
from gritkeeper.exchange.parsing.columns import is_attack_field
from gritkeeper.exchange.parsing.labels import UNMAPPED, label_key
from gritkeeper.exchange.parsing.text import word_set

STRIKE_KEYS = word_set("melee ranged")  # Pathfinder's labels for attacks
_NAME_AND_BONUS = re.compile(r"\D+ [-+]\d{1,2}(?: to hit)?")  # of `bite +2, 1d4`
_LISTS_OF_BONUSES = word_set("skills senses competences sens fertigkeiten sinne habilidades sentidos")


def join_lists(fields: Sequence[Field]) -> list[Field]:
    """An attack with no label is given one."""
    joined: list[Field] = []
    for field in fields:
        if joined and (_labelled_field_continues if field.label else _text_continues)(joined[-1], field):
            more = field.separator + field.text
            cell = joined[-1].cell + more if joined[-1].cell else field.text
            joined[-1] = joined[-1]._replace(text=joined[-1].text + more, cell=cell)
        elif (
            field.looks_like_an_attack
            and joined
            and not joined[-1].label
            and _NAME_AND_BONUS.fullmatch(joined[-1].text)
        ):
            text = joined[-1].text + field.separator + field.text
            joined[-1] = joined[-1]._replace(text=text, label="Attack", meaning="attack", cell=text)
        elif field.looks_like_an_attack:
            joined.append(field._replace(label="Attack", meaning="attack", cell=field.text))
        else:
            joined.append(field)
    return joined


def _text_continues(previous: Field, field: Field) -> bool:
    is_after_comma = "," in field.separator
    if previous.meaning in ("attack", "damage"):
        return is_after_comma or field.looks_like_an_attack or "/" in field.separator
    if field.looks_like_an_attack:
        return previous.meaning in ("notes", "trait") or (previous.meaning == UNMAPPED and not is_after_comma)
    if previous.is_numeric:
        return previous.meaning == "armor_class" and is_after_comma and not field.text.isupper()
    return bool(previous.label)


def _labelled_field_continues(previous: Field, field: Field) -> bool:
    if previous.meaning == "attack" and field.meaning != "attack" and is_attack_field(field.meaning):
        return label_key(previous.label) in STRIKE_KEYS  # `Melee jaws +9, Damage 1d6`
    if "," not in field.separator:
        return False
    if field.meaning in (*ABILITIES, *SAVES) or label_key(field.label).endswith("perception"):
        return previous.meaning == "saves" or label_key(previous.label) in _LISTS_OF_BONUSES
    is_only_a_word = (
        field.label.islower()
        and field.meaning not in DAMAGE_TRAITS
        and not previous.label.islower()
        and ":" not in field.text
    )
    return is_only_a_word and not field.is_numeric and not previous.is_numeric  # the `armor` of `Gear sword, armor`
