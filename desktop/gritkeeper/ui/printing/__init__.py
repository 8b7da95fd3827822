"""The Print dialog. The pages themselves are laid out by `gritkeeper.printing`."""
