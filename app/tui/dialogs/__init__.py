"""Modal questions, each of which returns a typed answer."""
