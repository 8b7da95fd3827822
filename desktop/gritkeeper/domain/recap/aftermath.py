"""Tells what a party carries away from a fight: who is down, who is hurt, and what lingers."""

from collections.abc import Iterator, Sequence

from gritkeeper.domain.names import base_name
from gritkeeper.domain.recap.chronicle import PartyState
from gritkeeper.domain.recap.english import listed, number_in_words, points_of, sentence
from gritkeeper.domain.ruleset.gauges import BarGauge, BoxesGauge, ErodingGauge, Gauge, PipsGauge

_MAX_MEMBERS, _MAX_DETAILS, _MAX_CONDITIONS = 6, 3, 4
_ADJECTIVES = ("prone", "unconscious", "stable", "critical", "invisible", "vulnerable", "blind", "deaf", "asleep")


def tell_aftermath(party: Sequence[PartyState], has_ended: bool) -> list[str]:
    fallen = [state for state in party if state.who.has_fallen]
    hurt = [state for state in party if state not in fallen and _losses(state)]
    sentences = []
    for fate, what in (("dead", "dead"), ("down", "still down" if has_ended else "down")):
        if names := [state.who.name for state in fallen if state.who.fate == fate]:
            sentences.append(f"{_names(names)} {'is' if len(names) == 1 else 'are'} {what}")
    sentences += _tell_losses(hurt, has_ended)
    sentences += _tell_conditions([state for state in party if state.who.fate != "dead"])
    others = [state.who.name for state in party if not (state in fallen or state in hurt or _lingers(state))]
    if party and len(others) == len(party):
        who = party[0].who.name if len(party) == 1 else "the party"
        sentences.append(f"{who} came through unhurt" if has_ended else f"{who} is unhurt so far")
    elif others:
        sentences.append(f"{others[0]} is unhurt" if len(others) == 1 else "the others are unhurt")
    return list(map(sentence, sentences))


def _lingers(state: PartyState) -> bool:
    return bool(state.states or state.conditions)


def _names(names: Sequence[str]) -> str:
    if len(names) > _MAX_MEMBERS:
        names = [*names[: _MAX_MEMBERS - 2], f"{number_in_words(len(names) - _MAX_MEMBERS + 2)} others"]
    return listed(names)


def _loss(gauge: Gauge) -> str:
    if isinstance(gauge, BoxesGauge) and gauge.counts_harm:
        return points_of(gauge.value, gauge.label) if gauge.value else ""
    if isinstance(gauge, PipsGauge):
        return f"{gauge.label} worn down to {gauge.next_full}" if gauge.next_full < gauge.uneroded else ""
    if not isinstance(gauge, BarGauge | BoxesGauge | ErodingGauge) or gauge.value >= gauge.full:
        return ""
    if gauge.value <= 0:
        return f"no {gauge.label} left"
    if isinstance(gauge, ErodingGauge):
        return f"{gauge.label} worn down to {gauge.value}"
    return f"{gauge.value:,} of {gauge.full:,} {gauge.label}"


def _losses(state: PartyState) -> list[str]:
    """Return a few words for each gauge that is not full, health first. "1 wound" is a loss too."""
    gauges = sorted(state.gauges, key=lambda gauge: gauge.layer != "health")
    return [*filter(None, map(_loss, gauges)), *filter(_has_number, state.states)][:_MAX_DETAILS]


def _tell_losses(hurt: Sequence[PartyState], has_ended: bool) -> Iterator[str]:
    """Put two members in a sentence, so that each can be read in one breath."""
    told = hurt if len(hurt) <= _MAX_MEMBERS else hurt[: _MAX_MEMBERS - 2]
    verbs = ("carries on with", "has", "is left with") if has_ended else ("now has", "has", "is left with")
    for verb, start in zip(verbs, range(0, len(told), 2), strict=False):
        first, *second = ((state.who.name, listed(_losses(state))) for state in told[start : start + 2])
        rest = "".join(f", and {name} {'with' if verb.endswith('with') else 'has'} {losses}" for name, losses in second)
        yield f"{first[0]} {verb} {first[1]}{rest}"
    if len(told) < len(hurt):
        yield f"{number_in_words(len(hurt) - len(told))} more are hurt"


def _tell_conditions(party: Sequence[PartyState]) -> Iterator[str]:
    bearers: dict[str, dict[str, None]] = {}  # the names, by what follows "is"
    for state in party:
        texts = [text for text in state.states if not _has_number(text) and text != "Unconscious"]
        for condition in state.conditions:
            if _is_adjective(condition):
                texts.append(base_name(condition))
            elif not state.who.has_fallen:  # a game may keep its count of death saves as a condition
                texts.append(f"under the effect of {condition}")
        for text in texts:
            bearers.setdefault(text, {})[state.who.name] = None
    by_bearers: dict[tuple[str, ...], list[str]] = {}
    for text, names in list(bearers.items())[:_MAX_CONDITIONS]:
        by_bearers.setdefault(tuple(names), []).append(text)
    for each, texts in by_bearers.items():
        yield f"{_names(each)} {'is' if len(each) == 1 else 'are'} {listed(texts)}"
    if len(bearers) > _MAX_CONDITIONS:
        yield "other conditions linger too"


def _has_number(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_adjective(condition: str) -> bool:
    """Return True of Burning and of Cursed by the Hag, and False of Bless."""
    word = condition.lower().partition(" ")[0]
    return word in _ADJECTIVES or (word.endswith(("ed", "ing", "en")) and not word.endswith(("eed", "blessing")))
