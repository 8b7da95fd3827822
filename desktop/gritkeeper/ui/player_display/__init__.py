"""The second window, for a TV or a projector. Only its controller reads the campaign, so no secret is painted."""
