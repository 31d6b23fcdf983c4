"""What `init` does: start a knowledge base, and find the documents that a project already has."""
