"""Parses the arguments of each subcommand. Each imports its own code only afterwards, so that a start is quick."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path

_MAX_FIGHTS = 10_000_000
_TACTIC_SWITCHES = {
    "--best-ability": "each takes the action that hurts its target most",
    "--heal": "a healer helps a friend who is low or down",
    "--put-out-fires": "one who is burning spends an action to end that, if it is worth one",
}


def _parser(name: str, description: str, statuses: str) -> ArgumentParser:
    epilog = f"Exit status: {statuses}"
    return ArgumentParser(prog=f"gritkeeper {name}", description=description, epilog=epilog, allow_abbrev=False)


def _add_ruleset_option(parser: ArgumentParser, purpose: str) -> None:
    from gritkeeper.campaign.games.shipped import SHIPPED_GAMES
    from gritkeeper.rulesets import CLASS_PATHS

    ids = ", ".join((*CLASS_PATHS, *SHIPPED_GAMES))
    choices = f"{ids}, the id of a game of the campaign's, or a game's .toml file"
    parser.add_argument("--ruleset", metavar="R", help=f"{purpose}: {choices} (default: the campaign's own)")


def _resolve(arguments: list[str]) -> int:
    parser = _parser(
        "resolve",
        "Play a written fight, and print each step's receipt.",
        "0; 1 if an expect differs; 2 if the file is not a valid scenario, or the campaign cannot be written.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a scenario, in JSON")
    parser.add_argument("--json", action="store_true", help="print the state after each step, as one JSON array")
    parser.add_argument(
        "--campaign", type=Path, metavar="C", help="save each step in this campaign file, which is made if need be"
    )
    options = parser.parse_args(arguments)
    from gritkeeper.cli.resolve import resolve

    return resolve(options.file, options.json, options.campaign)


def _check(arguments: list[str]) -> int:
    parser = _parser(
        "check",
        "Run SQLite's checks and ours on a campaign file, or check a game's .toml file, without changing it.",
        "0 if it is sound; 1 if it is damaged or not valid; 2 if it cannot be checked.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a campaign file, or a game's")
    options = parser.parse_args(arguments)
    from gritkeeper.cli.check import check

    return check(options.file)


def _forecast(arguments: list[str]) -> int:
    from gritkeeper.forecast.tactics import MAX_AREA_TARGETS, Tactics

    parser = _parser(
        "forecast",
        "Forecast a written fight from where its steps end: the whole of it, or the party against one target.",
        "0; 2 if the file is not a valid scenario, or cannot be forecast.",
    )
    parser.add_argument("file", type=Path, metavar="SCENARIO", help="a scenario, in JSON")
    parser.add_argument("--target", metavar="NAME", help="give the exact odds against this combatant")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--fights", type=int, default=10_000, metavar="N", help="to simulate (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the dice (default: %(default)s)")
    for option, default in (("--party", "focus"), ("--enemies", "spread")):
        parser.add_argument(option, choices=("focus", "spread"), default=default, help="tactic (default: %(default)s)")
    usual = Tactics()
    parser.add_argument("--like-a-table", action="store_true", help="turn on the next four, as the window has them")
    for option, text in _TACTIC_SWITCHES.items():
        parser.add_argument(option, action=BooleanOptionalAction, help=text)
    area_help = f"how many an area catches (default: 1, or {usual.area_targets} with --like-a-table)"
    parser.add_argument("--area", type=int, metavar="N", help=area_help)
    options = parser.parse_args(arguments)
    if options.area is not None and not 1 <= options.area <= MAX_AREA_TARGETS:
        parser.error(f"--area must be from 1 to {MAX_AREA_TARGETS}")
    if options.seed < 0:
        parser.error("--seed cannot be negative")
    if not 1 <= options.fights <= _MAX_FIGHTS:
        parser.error(f"--fights must be from 1 to {_MAX_FIGHTS:,}")
    from gritkeeper.cli.forecast import forecast

    switches = options.best_ability, options.heal, options.put_out_fires
    best_ability, heals, puts_out_fires = (options.like_a_table if each is None else each for each in switches)
    area_targets = options.area or (usual.area_targets if options.like_a_table else 1)
    tactics = Tactics(options.party, options.enemies, best_ability, heals, puts_out_fires, area_targets)
    return forecast(options.file, options.target, options.json, options.fights, options.seed, tactics)


def _attack(arguments: list[str]) -> int:
    from gritkeeper.domain.values import MAX_NUMBER
    from gritkeeper.forecast.attack.question import MAX_HITS

    parser = _parser(
        "attack",
        "Give the exact odds of one attack in a written fight, from where its steps end.",
        "0; 2 if the file is not a valid scenario, a name is unknown, or the attack cannot be worked out.",
    )
    parser.add_argument("file", type=Path, metavar="SCENARIO", help="a scenario, in JSON")
    parser.add_argument("--attacker", required=True, metavar="NAME", help="who attacks")
    parser.add_argument("--target", required=True, metavar="NAME", help="who is attacked")
    parser.add_argument("--attack", metavar="NAME", help="which attack (default: the attacker's first)")
    parser.add_argument("--defence", metavar="NAME", help="what the target chooses (default: as in a forecast)")
    variants = parser.add_mutually_exclusive_group()
    comparisons = ("attacks", "attackers", "defences", "targets", "rules")
    variants.add_argument("--compare", choices=comparisons, help="put side by side")
    variants.add_argument("--hits", type=int, metavar="N", help="compare N hits with one of N times the damage")
    parser.add_argument("--by", metavar="STAT", help='give the figures for each value of this, such as "target DR"')
    parser.add_argument("--range", type=int, nargs=2, metavar=("FIRST", "LAST"), help="the values for --by")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the steps' dice (default: %(default)s)")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print one JSON object")
    formats.add_argument("--csv", action="store_true", help="print the figures as CSV")
    options = parser.parse_args(arguments)
    if options.hits is not None and not 2 <= options.hits <= MAX_HITS:
        parser.error(f"--hits must be from 2 to {MAX_HITS}")
    if options.range and (options.by is None or max(map(abs, options.range)) > MAX_NUMBER):
        parser.error(f"--range needs --by, and values from -{MAX_NUMBER:,} to {MAX_NUMBER:,}")
    if options.by is not None and options.compare == "targets":
        parser.error("--by cannot go with --compare targets")
    from gritkeeper.cli.attack import attack

    return attack(options)


def _import(arguments: list[str]) -> int:
    from gritkeeper.cli.encoding_option import text_encoding

    statuses = "0 if anything came in; else 2."
    parser = _parser("import", "Bring statblocks into a campaign, and report on standard error.", statuses)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a spreadsheet, JSON, a note or a folder")
    parser.add_argument("--campaign", required=True, type=Path, metavar="C", help="a campaign file; made if need be")
    _add_ruleset_option(parser, "to convert to")
    parser.add_argument(
        "--existing",
        choices=("skip", "replace", "both"),
        default="skip",
        help="what to do where the campaign has one of that name (default: skip)",
    )
    parser.add_argument(
        "--game",
        choices=("keep", "replace", "both"),
        default="keep",
        help="what to do where the campaign has another version of a game that is imported (default: keep its own)",
    )
    parser.add_argument("--convert", action="store_true", help="turn statblocks of our other rulesets into R too")
    parser.add_argument(
        "--encoding",
        type=text_encoding,
        metavar="NAME",
        help="of text files that are not Unicode, such as cp1251 (default: it is guessed, and reported)",
    )
    options = parser.parse_intermixed_args(arguments)
    from gritkeeper.cli.exchange import import_files

    choices = options.existing, options.convert, options.game, options.encoding or ""
    return import_files(options.files, options.campaign, options.ruleset, *choices)


def _export(arguments: list[str]) -> int:
    parser = _parser("export", "Print a campaign's bestiary and party as JSON.", "0; 2 if it cannot be opened.")
    parser.add_argument("--campaign", required=True, type=Path, metavar="C", help="a campaign file")
    options = parser.parse_args(arguments)
    from gritkeeper.cli.exchange import export

    return export(options.campaign)


_LAYOUTS_FOR_OPTION = {
    "only": ("statblocks", "cards"),
    "encounter": ("statblocks", "cards", "sheet", "handout", "pack", "recap"),
    "blank": ("sheet", "pack"),
    "no_party": ("pack",),
    "no_rules": ("pack",),
    "ruleset": ("reference",),
}


def _print(arguments: list[str]) -> int:
    statuses = "0; 2 if nothing was written."
    parser = _parser("print", "Write a PDF: of all a campaign's statblocks, unless told otherwise.", statuses)
    parser.add_argument("--campaign", required=True, type=Path, metavar="C", help="a campaign file")
    parser.add_argument("--pdf", required=True, type=Path, metavar="OUT", help="the file to write")
    layouts = ("statblocks", "cards", "sheet", "reference", "handout", "pack", "recap")
    parser.add_argument("--layout", choices=layouts, default=layouts[0], help="(default: %(default)s)")
    parser.add_argument("--paper", type=str.lower, choices=("a4", "letter"), help="(default: the locale's)")
    parser.add_argument(
        "--only", action="append", default=[], metavar="NAME", help="just this statblock; may be repeated"
    )
    parser.add_argument(
        "--encounter",
        action="append",
        default=[],
        metavar="NAME",
        help="the encounter to print; may be repeated for a pack or a recap (default for a sheet or a handout: "
        "the open one; for a pack: all that are still to play; for a recap: the last night's)",
    )
    parser.add_argument("--blank", action="store_true", help="a sheet with nothing ticked")
    parser.add_argument("--no-party", action="store_true", help="a pack without the party's statblocks")
    parser.add_argument("--no-rules", action="store_true", help="a pack without the rules reference")
    _add_ruleset_option(parser, "of a reference")
    options = parser.parse_args(arguments)
    for name, allowed in _LAYOUTS_FOR_OPTION.items():
        if getattr(options, name) and options.layout not in allowed:
            parser.error(f"--{name.replace('_', '-')} needs --layout {' or '.join(allowed)}")
    if len(options.encounter) > 1 and options.layout not in ("pack", "recap"):
        parser.error("more than one --encounter needs --layout pack or recap")
    from gritkeeper.cli.print_command import print_to_pdf

    return print_to_pdf(options)


SUBCOMMANDS: dict[str, Callable[[list[str]], int]] = {
    "resolve": _resolve,
    "import": _import,
    "export": _export,
    "print": _print,
    "check": _check,
    "forecast": _forecast,
    "attack": _attack,
}
