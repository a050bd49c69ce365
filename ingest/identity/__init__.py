"""Which book a file is: evidence from its first pages, then a verdict."""
