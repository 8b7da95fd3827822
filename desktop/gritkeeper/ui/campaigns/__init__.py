"""Creating, opening, listing and copying campaign files."""
