"""Creates, opens, checks, backs up and restores campaign files."""
