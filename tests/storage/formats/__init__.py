"""A campaign as each version of the format saved it, beside what it held then."""

from gritkeeper.domain.fight.records import records_of

RELEASED = (1,)  # the files of these formats are never made again


def held_by(campaign):
    statblocks = campaign.statblocks.read([*campaign.statblocks.bestiary], and_party=True)
    encounters = [campaign.get_encounter(id_) for id_ in campaign.encounter_summaries()]
    return {
        "name": campaign.name,
        "rules": campaign.rules.model_dump(mode="json"),
        "undo": campaign.history.undo_label,
        "statblocks": [each.to_json() for each in statblocks.values()],
        "portraits": [
            campaign.statblocks.portrait(hash_).hex()
            for each in statblocks.values()
            if (hash_ := each.profile.portrait)
        ],
        "encounters": [
            {
                "records": {f"{kind} {who}": data for kind, who, data in records_of(encounter.fight)},
                "log": [text for line in encounter.log.lines() for text in line.text_lines()],
                "redo": encounter.redo_label,
            }
            for encounter in encounters
        ],
    }
