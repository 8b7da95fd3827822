"""`gritkeeper print`."""

import sys
from argparse import Namespace
from contextlib import closing

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.encounter import Encounter
from gritkeeper.campaign.files.open import SUFFIX, read_campaign
from gritkeeper.domain.names import counted
from gritkeeper.domain.values import Refusal
from gritkeeper.domain.views.player_view import Disclosure
from gritkeeper.printing import printouts
from gritkeeper.printing.headless import start_qt
from gritkeeper.printing.pages import PrintError, size_of, usual_paper, write_pdf
from gritkeeper.storage.errors import StorageError


def _encounter(campaign: Campaign, name: str | None) -> Encounter:
    """Of several with that name, the newest."""
    if name is None:
        return campaign.encounter
    found = [id_ for id_, outline in campaign.outlines().items() if outline.name.casefold() == name.casefold()]
    if not found:
        raise Refusal(f"{campaign.name} has no encounter named {name}.")
    return campaign.look_at(max(found))


def _only(names: dict[int, str], wanted: list[str], where: str) -> list[int]:
    held, folded = {name.casefold() for name in names.values()}, {name.casefold() for name in wanted}
    if missing := [name for name in wanted if name.casefold() not in held]:
        raise Refusal(f"{where} has no statblock named {missing[0]}.")
    return [key for key, name in names.items() if not wanted or name.casefold() in folded]


def _cast(campaign: Campaign, options: Namespace) -> printouts.Cast:
    cards = {**campaign.statblocks.party, **campaign.statblocks.bestiary}
    if options.encounter is None and cards:
        names = {key: cards[key].name for key in printouts.everything(campaign)}
        return printouts.stored(campaign, _only(names, options.only, campaign.name))
    encounter = _encounter(campaign, options.encounter)
    names = {who: encounter.fight.profiles[who].name for who in encounter.fight.lineup}
    return printouts.combatants(encounter, _only(names, options.only, encounter.fight.info.name))


def _printout(campaign: Campaign, options: Namespace) -> printouts.Printout:
    match options.layout:
        case "cards":
            return printouts.cards(campaign, _cast(campaign, options))
        case "sheet":
            return printouts.encounter_sheet(_encounter(campaign, options.encounter), options.blank)
        case "handout":
            return printouts.handout(_encounter(campaign, options.encounter), Disclosure())
        case "reference":
            return printouts.rules_reference(campaign, [options.ruleset or campaign.rules.ruleset])
    return printouts.statblocks(campaign, _cast(campaign, options))


def print_to_pdf(options: Namespace) -> int:
    start_qt()
    paper = (options.paper or usual_paper()).capitalize()
    try:
        with closing(read_campaign(options.campaign)) as campaign:
            if options.pdf.suffix.lower() == SUFFIX or (
                options.pdf.exists() and options.pdf.samefile(options.campaign)
            ):
                raise Refusal(f"{options.pdf} is a campaign's name. Give the PDF another.")
            if not (printout := _printout(campaign, options)).blocks:
                raise Refusal("There is nobody to print.")
            pages = sum(1 for _ in write_pdf(options.pdf, paper, printout.title, printout.pages(size_of(paper))))
    except (OSError, PrintError, Refusal, StorageError) as error:
        print(error, file=sys.stderr)
        return 2
    print(f"Wrote {counted(pages, 'page')} to {options.pdf}.", file=sys.stderr)
    return 0
