"""Runs a search for the tests, and does the same job by a plain scan of the campaign's models."""

import re
import unicodedata

from gritkeeper.campaign.search.documents import Kind
from gritkeeper.campaign.search.places import EncounterPlace, FightPlace, LogPlace, NightPlace, StatblockPlace
from gritkeeper.campaign.search.shared import search_of

EVERYTHING = dict.fromkeys(Kind, 10_000)


def find(campaign, text, limits=None):
    search = search_of(campaign)
    search.catch_up()
    return search.find(text, limits or {})


def titles(campaign, text):
    return [result.title.text for group in find(campaign, text) for result in group.results]


def marked(snippet):
    """Return the snippet's text with each match in square brackets."""
    text = snippet.text
    for mark in reversed(snippet.marks):
        text = f"{text[: mark.start]}[{text[mark.start : mark.stop]}]{text[mark.stop :]}"
    return text


def places(groups):
    """Return each result's kind and place, in a list so that a repeated one shows."""
    found = ((group.kind, result.place) for group in groups for result in group.results)
    same = ((kind, EncounterPlace(at.encounter) if isinstance(at, FightPlace) else at) for kind, at in found)
    return sorted(same, key=repr)


def searchable_texts(campaign):
    """Return the kind, the place and the text of all that can be found. It has only what the GM can type."""
    texts = []
    for id_ in campaign.encounter_summaries():
        encounter, chapter = campaign.get_encounter(id_), campaign.encounter_list.get(id_).chapter
        info, names = encounter.fight.info, [profile.name for profile in encounter.fight.profiles.values()]
        texts.append((Kind.ENCOUNTER, EncounterPlace(id_), [info.name, info.notes, chapter and chapter.name, *names]))
        for number, entry in encounter.log.entries(1).items():
            for index, line in enumerate(entry.lines):
                parts = [line.by, line.name, line.summary, *(step.brief for step in line.receipt)]
                texts.append((Kind.LOG_LINE, LogPlace(id_, number, index), parts))
    for kind, keys in ((Kind.CHARACTER, campaign.statblocks.party), (Kind.CREATURE, campaign.statblocks.bestiary)):
        for key, statblock in campaign.statblocks.read(keys).items():
            texts.append((kind, StatblockPlace(key), [statblock.profile.name, statblock.profile.notes]))
    texts += [(Kind.NIGHT, NightPlace(night.id), [night.name, night.notes]) for night in campaign.journal.nights()]
    return [(kind, place, _plain(" ".join(filter(None, parts)))) for kind, place, parts in texts]


def _plain(text):
    return "".join(each for each in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(each))


def scan(texts, query):
    def has(text, word):
        return word in text if unicodedata.east_asian_width(word[0]) == "W" else re.search(rf"\b{word}", text)

    found = [(kind, place) for kind, place, text in texts if all(has(text, word) for word in _plain(query).split())]
    return sorted(found, key=repr)
