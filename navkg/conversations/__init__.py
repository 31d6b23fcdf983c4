"""What the user settled in earlier conversations: read from transcripts, kept for this user, and given back."""
