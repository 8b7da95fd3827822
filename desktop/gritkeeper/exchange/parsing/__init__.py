"""Parsers for the numbers, cells and sentences that several readers share."""
