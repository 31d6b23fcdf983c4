"""What git knows about the notes."""
