"""`make bench BOOKS=folder LARGE=folder [KEEP=folder] [ONLY="search app"]`. docs/figures.md has the method."""
