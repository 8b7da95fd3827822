"""The second window, for a TV or a projector. Only `showing` meets the campaign."""
