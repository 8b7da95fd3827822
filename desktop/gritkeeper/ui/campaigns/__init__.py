"""Creates, opens, lists and copies campaign files."""
