"""The commands that need no window. Each imports what it needs once its arguments are read."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path


def _parser(name: str, description: str, statuses: str) -> ArgumentParser:
    return ArgumentParser(
        prog=f"gritkeeper {name}", description=description, epilog=f"Exit status: {statuses}", allow_abbrev=False
    )


def _resolve(arguments: list[str]) -> int:
    parser = _parser(
        "resolve",
        "Play a written fight, and print each step's receipt.",
        "0; 1 if an expect differs; 2 if the file is not a valid scenario.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a scenario, in JSON")
    parser.add_argument("--json", action="store_true", help="print the state after each step, as one JSON array")
    options = parser.parse_args(arguments)
    from gritkeeper.cli.resolve import resolve

    return resolve(options.file, options.json)


def _import(arguments: list[str]) -> int:
    from gritkeeper.rulesets import RULESETS

    parser = _parser(
        "import",
        "Bring statblocks into a campaign, and report on standard error.",
        "0 if anything came in; else 2.",
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a spreadsheet, JSON, a note or a folder")
    parser.add_argument("--campaign", required=True, type=Path, metavar="C", help="a campaign file; made if need be")
    parser.add_argument(
        "--ruleset", choices=list(RULESETS), metavar="R", help="%(choices)s (default: the campaign's own)"
    )
    parser.add_argument(
        "--existing",
        choices=("skip", "replace", "both"),
        default="skip",
        help="what to do where the campaign has one of that name (default: skip)",
    )
    parser.add_argument("--convert", action="store_true", help="turn statblocks of our other rulesets into R too")
    options = parser.parse_intermixed_args(arguments)
    from gritkeeper.cli.exchange import import_files

    return import_files(options.files, options.campaign, options.ruleset, options.existing, options.convert)


def _export(arguments: list[str]) -> int:
    parser = _parser("export", "Print a campaign's bestiary and party as JSON.", "0; 2 if it cannot be opened.")
    parser.add_argument("--campaign", required=True, type=Path, metavar="C", help="a campaign file")
    options = parser.parse_args(arguments)
    from gritkeeper.cli.exchange import export

    return export(options.campaign)


COMMANDS: dict[str, Callable[[list[str]], int]] = {"resolve": _resolve, "import": _import, "export": _export}
