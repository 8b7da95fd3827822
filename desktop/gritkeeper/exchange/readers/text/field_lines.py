"""Tells a line of fields from a sentence or a trait that only starts with the same word: `Speed Burst. It runs.`"""

import re

from gritkeeper.domain.names import join_nonempty
from gritkeeper.domain.ruleset.creature import DAMAGE_TRAITS
from gritkeeper.exchange.actions.short_form import split_attack_list
from gritkeeper.exchange.fields.entry_text import EntryStart, is_finished, is_title, opens_a_sentence
from gritkeeper.exchange.fields.line_labels import LineLabels
from gritkeeper.exchange.fields.line_lists import STRIKE_KEYS, join_lists
from gritkeeper.exchange.fields.named_line import starts_with_unknown_stat
from gritkeeper.exchange.fields.stat_line import Field, split_fields
from gritkeeper.exchange.parsing.labels import SECTIONS, UNMAPPED, label_key
from gritkeeper.exchange.parsing.text import word_set

_LIST_MEANINGS = {*DAMAGE_TRAITS, "condition_immunities", "saves"}
_LIST_KEYS = word_set("languages senses skills items gear source langues sens sprachen sinne idiomas sentidos")
_WORDY_STAT = re.compile(r"^(Armou?r Class|Hit Points|AC|HP|Initiative) (?=[^\W\d])")  # `Armor Class see below`
_READ_BY_THE_GRAMMAR = word_set("attacks.dc attacks.save attacks.success attacks.recharge attacks.ranged")
_DICE_OF_SOMETHING_ELSE = re.compile(
    r"(?i)\D*\d*d\d+(?: ?[-+x×] ?\d+)? ?(?:hp|hit points|rounds?|turns?|minutes?|hours?|days?|[cgs]p|coins|feet|ft)\b"
    r"|\D*\b(?:of|in|to|about|around|every|after|within|numbering|are) \d*d\d"
)
_LONGEST_VALUE = 60  # beyond which a text is taken for a sentence, unless its field is a list


def is_a_list(field: Field) -> bool:
    """Return whether the field has a label that starts no name and no sentence, such as `Languages`."""
    return field.meaning in _LIST_MEANINGS or label_key(field.label) in _LIST_KEYS


def is_short_attack(text: str) -> bool:
    """Return whether the line is an attack such as `Claws 2d4 kinetic` or `Bite: +4 (1d6)`."""
    if len(text) > 300 or opens_a_sentence(text) or not re.search(r"\d", text[:100]):
        return False
    listed = [] if _DICE_OF_SOMETHING_ELSE.match(text) else split_attack_list(text)
    return bool(listed and listed[0].text) and len(listed[0].name.split()) <= 4 and "." not in listed[0].name


def attack_fields(text: str, labels: LineLabels) -> list[Field]:
    """Return the fields of an attack in a GM's notes, such as `Club, damage 7, TN 3`, or none if it is no attack."""
    unwrapped = re.sub(r" \(((?:[^\W\d]+ ){1,2}\d*d?\d[^()]*)\)$", r", \1", text)
    fields = split_fields(unwrapped, labels) if len(text) < 200 and not opens_a_sentence(text) else ()
    own = [each for each in fields[1:] if each.meaning == "damage" or each.meaning.startswith("attacks.")]
    own = [each for each in own if len(each.cell.split()) <= 2 and each.meaning not in _READ_BY_THE_GRAMMAR]
    is_plain = is_short_attack(text)
    if is_plain and (not own or labels.has_attack_fields(text) or own[0].meaning == "damage"):
        return [Field(text, "Attack", "attack", text)]
    if not (is_plain or any(each.meaning == "damage" for each in own)) or len(fields[0].text.split()) > 6:
        return []
    head = "".join(each.separator + each.text for each in fields if each not in own)
    if not is_plain:  # what follows the name is about its damage
        head, rest = fields[0].text, ", ".join(each.text for each in fields[1:] if each not in own)
        own = [
            each._replace(cell=join_nonempty(", ", each.cell, rest)) if each.meaning == "damage" else each
            for each in own
        ]
    return [Field(text, "Attack", "attack", head), *own]


def line_fields(text: str, start: EntryStart | None, is_among_fields: bool, labels: LineLabels) -> list[Field]:
    """Return the line's fields, or none if it is no such line. `start` is how it would read as an entry."""
    if start and (meaning := labels.meaning(start.name)):
        is_a_value = _is_a_value(Field(text, start.name, meaning, start.text), start)
        return join_lists(split_fields(f"{start.name}: {start.text}", labels)) if is_a_value else []
    fields = split_fields(_WORDY_STAT.sub(r"\1: ", text) if is_among_fields and not start else text, labels)
    if not fields or not fields[0].label:
        is_stats = starts_with_unknown_stat(text) and any(field.is_core for field in fields)
        return join_lists(fields) if is_stats else []
    first = fields[0]
    is_an_entry = start is not None and bool(start.text) and is_title(start.name) and not first.is_numeric
    if is_an_entry and label_key(first.label) not in STRIKE_KEYS:
        return []
    return join_lists(fields) if _starts_with_a_field(text, first, is_among_fields) else []


def _is_a_value(field: Field, start: EntryStart) -> bool:
    """After `Shield:`, a number is a stat, and a sentence is a trait of that name."""
    if re.match(r"[-+−–]?\d", field.cell) or is_a_list(field) or field.meaning in ("armor_class", "hit_dice"):
        return True
    is_long = len(field.cell) > _LONGEST_VALUE and field.meaning not in ("attack", "notes", "trait", UNMAPPED)
    return not start.has_full_stop and not is_long


def _starts_with_a_field(text: str, first: Field, is_among_fields: bool) -> bool:
    if re.match(r"[^:\d]*: ", first.text) and len(first.text.partition(":")[0]) <= len(first.label) + 1:
        return True
    if first.meaning in SECTIONS:
        return False
    is_a_sentence = is_finished(text.removesuffix("ft.")) and len(first.cell.partition("(")[0].split()) > 3
    if first.is_numeric:
        return not is_a_sentence or (is_among_fields and len(text) < _LONGEST_VALUE)
    if label_key(first.label) in STRIKE_KEYS:
        return not re.match(r"(?i)(?:or ranged )?(?:weapon |spell )?attack\b", first.cell)
    if re.match(r"[-+]?\d", first.cell) and (len(first.cell) < 30 or label_key(first.label) == "speed"):
        return True
    return (
        is_among_fields
        and first.meaning != "name"
        and (is_a_list(first) or first.meaning == "attack" or not is_a_sentence)
    )
