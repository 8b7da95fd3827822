"""The Journal screen: the campaign by game night."""
