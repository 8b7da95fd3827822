"""Forms that are built from pydantic models, using the `FormField` annotation on each field."""
