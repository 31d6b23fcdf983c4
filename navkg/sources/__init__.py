"""Other repositories whose knowledge this project reads."""
