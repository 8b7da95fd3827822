"""The tray under the table, where the GM types or picks up a hit."""
