"""The Bestiary screen, and the picker that other screens borrow."""
