"""The game editor, which the Rules screen opens. `dialog.py` puts its pages and its test bench together.

Every page shows one `GameDraft`. A field writes to the draft as the GM types, and the draft then refreshes the page.
"""
