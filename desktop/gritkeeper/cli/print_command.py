"""`gritkeeper print` writes one of the printouts to a PDF file."""

import sys
from argparse import Namespace
from contextlib import closing

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import SUFFIX, read_campaign, unsaved_campaign
from gritkeeper.cli.ruleset_option import choose_ruleset
from gritkeeper.domain.names import pluralize
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.exchange.importer.games import rules_on_offer
from gritkeeper.printing import printouts
from gritkeeper.printing.headless import start_qt
from gritkeeper.printing.pages import PrintError, default_paper, page_size, write_pdf
from gritkeeper.storage.errors import StorageError


def _find_encounter(campaign: Campaign, name: str | None) -> Encounter:
    """Return the newest encounter with this name, or the open one if no name is given."""
    if name is None:
        return campaign.encounter
    ids = [id_ for id_, outline in campaign.encounter_summaries().items() if outline.name.casefold() == name.casefold()]
    if not ids:
        raise Refusal(f"{campaign.name} has no encounter named {name}.")
    return campaign.get_encounter(max(ids))


def _filter_by_name(names: dict[int, str], wanted: list[str], owner: str) -> list[int]:
    """Return the ids of the wanted names, or all ids if none is wanted. `owner` is the campaign or encounter's name."""
    known, folded = {name.casefold() for name in names.values()}, {name.casefold() for name in wanted}
    if missing := [name for name in wanted if name.casefold() not in known]:
        raise Refusal(f"{owner} has no statblock named {missing[0]}.")
    return [id_ for id_, name in names.items() if not wanted or name.casefold() in folded]


def _selection(campaign: Campaign, options: Namespace) -> printouts.Selection:
    summaries = {**campaign.statblocks.party, **campaign.statblocks.bestiary}
    if options.encounter is None and summaries:
        names = {key: summaries[key].name for key in printouts.all_statblock_keys(campaign)}
        return printouts.select_stored(campaign, _filter_by_name(names, options.only, campaign.name))
    encounter = _find_encounter(campaign, options.encounter)
    names = {who: encounter.fight.profiles[who].name for who in encounter.fight.lineup}
    return printouts.select_combatants(encounter, _filter_by_name(names, options.only, encounter.fight.info.name))


def _reference(campaign: Campaign, option: str | None) -> printouts.Printout:
    id_, games = choose_ruleset(option, campaign.rules)
    if games or id_ not in campaign.rulesets:  # a reference reads only the rules, so the copy can be closed at once
        with closing(unsaved_campaign(campaign.name, rules=rules_on_offer(campaign.rules, games))) as with_game:
            return printouts.rules_reference(with_game, [id_])
    return printouts.rules_reference(campaign, [id_])


def _printout(campaign: Campaign, options: Namespace) -> printouts.Printout:
    match options.layout:
        case "cards":
            return printouts.cards(campaign, _selection(campaign, options))
        case "sheet":
            return printouts.encounter_sheet(_find_encounter(campaign, options.encounter), options.blank)
        case "handout":
            return printouts.handout(_find_encounter(campaign, options.encounter), Disclosure())
        case "reference":
            return _reference(campaign, options.ruleset)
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
