"""Forms built from pydantic models, by the `Ask` on each field."""
