"""Reads statblocks that are written for people: plain text, Markdown, a web page, or a GM's own notes.

`document.py` runs the steps. The text becomes lines, each line is classified as an item, the items are grouped into
blocks, and each block becomes a creature.
"""
