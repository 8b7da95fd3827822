"""Turns a forecast's results into sentences, warnings, tables and JSON."""
