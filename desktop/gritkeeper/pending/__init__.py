"""An action that the GM has picked up or typed but not yet applied. This package has no Qt."""
