"""The GM's preferences and their dialogs, and the folders that hold the GM's files."""
