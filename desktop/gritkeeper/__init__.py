"""Gritkeeper, an encounter manager. Its public surface is the command line: these modules are private."""

__version__ = "0.1.0"
