"""The dialogs that import, export and copy statblocks."""
