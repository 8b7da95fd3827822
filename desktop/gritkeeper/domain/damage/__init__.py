"""Hits, the text that a GM writes them in, and the receipts that explain them."""
