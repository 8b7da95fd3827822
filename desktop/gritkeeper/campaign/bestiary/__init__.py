"""The campaign's statblocks: reading, changing and searching them."""
