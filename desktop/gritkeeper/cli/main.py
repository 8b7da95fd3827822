"""The entry point, which runs a subcommand or opens the window. Each branch imports only what it needs."""

import argparse
import gc
import io
import os
import sys
from pathlib import Path

from gritkeeper import __version__
from gritkeeper.cli.subcommands import SUBCOMMANDS


def _window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gritkeeper",
        usage="%(prog)s [FILE | --demo | --self-test] [--screenshot OUT.png [--size WxH]]\n"
        "       %(prog)s resolve FILE [--json] [--campaign C]\n"
        "       %(prog)s forecast SCENARIO [--target NAME] [--json]\n"
        "       %(prog)s attack SCENARIO --attacker NAME --target NAME [--json | --csv]\n"
        "       %(prog)s import FILE... --campaign C [--ruleset R] [--encoding NAME]\n"
        "       %(prog)s export --campaign C\n"
        "       %(prog)s print --campaign C --pdf OUT\n"
        "       %(prog)s check FILE",
        description="An encounter manager for game masters. With no arguments, it reopens the last campaign.",
        epilog="Each command opens no window, and has its own --help.",
        allow_abbrev=False,
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a .gritkeeper campaign to open")
    source.add_argument("--demo", action="store_true", help="open a fresh demo that is never saved")
    source.add_argument(
        "--self-test", action="store_true", help="check that this build has all its parts; touches no user data"
    )
    parser.add_argument(
        "--screenshot", type=Path, metavar="OUT.png", help="save a picture of the window and exit; needs no display"
    )
    parser.add_argument("--size", type=_parse_size, metavar="WxH", help="of the screenshot (default: 1440x900)")
    parser.add_argument("--version", action="version", version=f"Gritkeeper {__version__}")
    return parser


def _parse_size(text: str) -> tuple[int, int]:
    width, _, height = text.lower().partition("x")
    if not (width.isdecimal() and height.isdecimal() and 1100 <= int(width) <= 8000 and 600 <= int(height) <= 8000):
        raise argparse.ArgumentTypeError("give a size from 1100x600 to 8000x8000")
    return int(width), int(height)


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] in SUBCOMMANDS:
        # What is printed holds arrows and users' names, whatever the console's code page.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return SUBCOMMANDS[arguments[0]](arguments[1:])
        except BrokenPipeError:  # piped into `head`, say
            os._exit(141)  # 128 + SIGPIPE, and with no flush of stdout, which would fail again

    parser = _window_parser()
    options = parser.parse_args(arguments)
    if options.screenshot and not (options.demo or options.file):
        parser.error("--screenshot needs --demo or a FILE")
    if options.size and not options.screenshot:
        parser.error("--size needs --screenshot")
    if options.self_test:
        from gritkeeper.ui.app.self_test import self_test

        return self_test()
    gc.disable()  # importing makes many objects and no garbage; `start` in ui/app/launch.py turns it on again
    from gritkeeper.ui.app.launch import run, screenshot

    if options.screenshot:
        return screenshot(options.file, options.screenshot, options.size or (1440, 900))
    return run(options.file, options.demo)
