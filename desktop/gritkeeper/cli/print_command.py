"""`gritkeeper print` writes one of the printouts to a PDF file."""

import sys
from argparse import Namespace
from contextlib import closing

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import SUFFIX, read_campaign, unsaved_campaign
from gritkeeper.campaign.recaps import fight_recap, night_recap
from gritkeeper.cli.encounter_option import find_encounter
from gritkeeper.cli.ruleset_option import choose_ruleset
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.importer.games import rules_on_offer
from gritkeeper.printing import printouts
from gritkeeper.printing.headless import start_qt
from gritkeeper.printing.pack.candidates import candidates_of, is_to_play
from gritkeeper.printing.pack.printout import PackChoice, pack_printout
from gritkeeper.printing.pages import PrintError, default_paper, page_size, write_pdf
from gritkeeper.printing.recap import recap_printout
from gritkeeper.storage.errors import StorageError


def _one_encounter(campaign: Campaign, names: list[str]) -> Encounter:
    """Return the encounter that is named, or the open one if none is."""
    if not names:
        return campaign.encounter
    return campaign.get_encounter(find_encounter(campaign, names[0], newest_of_a_name=True))


def _named_ids(campaign: Campaign, names: list[str]) -> list[int]:
    return list(dict.fromkeys(find_encounter(campaign, name) for name in names))


def _filter_by_name(names: dict[int, str], wanted: list[str], owner: str) -> list[int]:
    """Return the ids of the wanted names, or all ids if none is wanted. `owner` is the campaign or encounter's name."""
    known, folded = {name.casefold() for name in names.values()}, {name.casefold() for name in wanted}
    if missing := [name for name in wanted if name.casefold() not in known]:
        raise Refusal(f"{owner} has no statblock named {missing[0]}.")
    return [id_ for id_, name in names.items() if not wanted or name.casefold() in folded]


def _selection(campaign: Campaign, options: Namespace) -> printouts.Selection:
    summaries = {**campaign.statblocks.party, **campaign.statblocks.bestiary}
    if not options.encounter and summaries:
        names = {key: summaries[key].name for key in printouts.all_statblock_keys(campaign)}
        return printouts.select_stored(campaign, _filter_by_name(names, options.only, campaign.name))
    encounter = _one_encounter(campaign, options.encounter)
    names = {who: encounter.fight.profiles[who].name for who in encounter.fight.lineup}
    return printouts.select_combatants(encounter, _filter_by_name(names, options.only, encounter.fight.info.name))


def _reference(campaign: Campaign, option: str | None) -> printouts.Printout:
    id_, games = choose_ruleset(option, campaign.rules)
    if games or id_ not in campaign.rulesets:  # a reference reads only the rules, so the copy can be closed at once
        with closing(unsaved_campaign(campaign.name, rules=rules_on_offer(campaign.rules, games))) as with_game:
            return printouts.rules_reference(with_game, [id_])
    return printouts.rules_reference(campaign, [id_])


def _pack(campaign: Campaign, options: Namespace) -> printouts.Printout:
    ids = _named_ids(campaign, options.encounter) or [each.id for each in candidates_of(campaign) if is_to_play(each)]
    if not ids:
        raise Refusal(f"{campaign.name} has no encounter that is prepared or running. Name one with --encounter.")
    return pack_printout(campaign, PackChoice(ids, not options.no_party, not options.no_rules, options.blank))


def _recap(campaign: Campaign, names: list[str]) -> printouts.Printout:
    """Print the players' version, which has neither the night's title nor its notes."""
    night = None if names else next((each for each in campaign.journal.nights() if each.encounters), None)
    ids = list(night.encounters) if night else _named_ids(campaign, names)
    if not ids:
        raise Refusal(f"No fight has been played in {campaign.name}, so there is nothing to recap.")
    summaries = campaign.encounter_summaries()
    if unplayed := [summaries[id_].name for id_ in ids if summaries[id_].turn.is_prepared]:
        raise Refusal(f"{unplayed[0]} has not been played, so there is nothing to recap.")
    if len(names) == 1:
        return recap_printout(fight_recap(campaign, ids[0], for_players=True))
    return recap_printout(night_recap(campaign, "", ids, for_players=True, night_id=night.id if night else None))


def _printout(campaign: Campaign, options: Namespace) -> printouts.Printout:
    match options.layout:
        case "cards":
            return printouts.cards(campaign, _selection(campaign, options))
        case "sheet":
            return printouts.encounter_sheet(_one_encounter(campaign, options.encounter), options.blank)
        case "handout":
            return printouts.handout(_one_encounter(campaign, options.encounter), Disclosure())
        case "reference":
            return _reference(campaign, options.ruleset)
        case "pack":
            return _pack(campaign, options)
        case "recap":
            return _recap(campaign, options.encounter)
    return printouts.statblocks(campaign, _selection(campaign, options))


def print_to_pdf(options: Namespace) -> int:
    start_qt()
    paper, pdf = (options.paper or default_paper()).capitalize(), options.pdf
    damaged: list[str] = []
    try:
        with closing(read_campaign(options.campaign)) as campaign:
            damaged = campaign.damaged_records.messages  # it grows as the records are read
            if pdf.suffix.lower() == SUFFIX or (pdf.exists() and pdf.samefile(options.campaign)):
                raise Refusal(f"{pdf} is a campaign's name. Give the PDF another.")
            printout = _printout(campaign, options)
            if not printout.block_count:
                raise Refusal("There is nobody to print.")
            page_count = sum(1 for _ in write_pdf(pdf, paper, printout.title, printout.pages(page_size(paper))))
    except (OSError, PrintError, Refusal, StorageError) as error:
        print(*damaged, error, sep="\n", file=sys.stderr)
        return 2
    print(*damaged, f"Wrote {pluralize(page_count, 'page')} to {pdf}.", sep="\n", file=sys.stderr)
    return 0
