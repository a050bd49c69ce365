"""The client hooks. They run on every prompt, so they load only light parts of the standard library."""
