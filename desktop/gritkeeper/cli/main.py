"""Reads the command line. Each branch imports only what it needs."""

import argparse
import gc
import os
import sys
from pathlib import Path

from gritkeeper import __version__


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gritkeeper",
        usage="%(prog)s [FILE | --demo] [--screenshot OUT.png [--size WxH]]\n       %(prog)s resolve FILE [--json]",
        description="An encounter manager for game masters. With no arguments, it reopens the last campaign.",
        epilog="resolve plays a scenario file without a window: see gritkeeper resolve --help.",
        allow_abbrev=False,
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a .gritkeeper campaign to open")
    source.add_argument("--demo", action="store_true", help="open a fresh demo that is never saved")
    parser.add_argument(
        "--screenshot", type=Path, metavar="OUT.png", help="save a picture of the window and exit; needs no display"
    )
    parser.add_argument("--size", type=_size, metavar="WxH", help="of the screenshot (default: 1440x900)")
    parser.add_argument("--version", action="version", version=f"Gritkeeper {__version__}")
    return parser


def _size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal() and 1100 <= int(width) <= 8000 and 600 <= int(height) <= 8000):
        raise argparse.ArgumentTypeError("give a size from 1100x600 to 8000x8000")
    return int(width), int(height)


def _resolve_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gritkeeper resolve",
        description="Play a written fight, and print each step's receipt.",
        epilog="Exit status: 0; 1 if an expect differs; 2 if the file is not a valid scenario.",
        allow_abbrev=False,
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="a scenario, in JSON")
    parser.add_argument("--json", action="store_true", help="print the state after each step, as one JSON array")
    return parser


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] == ["resolve"]:
        options = _resolve_parser().parse_args(arguments[1:])
        from gritkeeper.cli.resolve import resolve

        try:
            return resolve(options.file, options.json)
        except BrokenPipeError:  # piped into `head`, say
            os._exit(141)

    parser = _window_parser()
    options = parser.parse_args(arguments)
    if options.screenshot and not (options.demo or options.file):
        parser.error("--screenshot needs --demo or a FILE")
    if options.size and not options.screenshot:
        parser.error("--size needs --screenshot")
    gc.disable()  # importing makes many objects and no garbage; `start` turns it on again
    from gritkeeper.ui.launch import run, screenshot

    if options.screenshot:
        return screenshot(options.file, options.screenshot, options.size or (1440, 900))
    return run(options.file, options.demo)
