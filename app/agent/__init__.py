"""What the agent is told, how clients are wired to Bookwheel, and how that is proved."""
