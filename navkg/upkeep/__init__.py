"""The health of the knowledge base, and what restores it."""
