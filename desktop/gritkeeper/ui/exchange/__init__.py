"""The dialogs that import, export and copy statblocks. For the import's preview, start at `import_dialog.py`."""
