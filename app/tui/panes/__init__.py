"""The screens that the digits switch between."""
