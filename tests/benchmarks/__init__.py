"""`make bench BOOKS=folder [ONLY="search app"]`. docs/figures.md has the method."""
