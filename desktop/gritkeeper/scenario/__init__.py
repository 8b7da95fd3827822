"""Written fights: the format that `gritkeeper resolve` plays, and that the demo is written in."""
