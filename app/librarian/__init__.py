"""The use cases: one function a verb, each owning its transaction and returning frozen dataclasses."""
