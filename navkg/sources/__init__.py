"""Other repositories whose knowledge this project reads, and the user's personal notes."""
