"""The GM's preferences, and the folders that hold their files."""
