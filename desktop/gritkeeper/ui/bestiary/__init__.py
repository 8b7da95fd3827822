"""The Bestiary screen, where the GM searches and edits the campaign's statblocks."""
