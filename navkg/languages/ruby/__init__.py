"""Ruby, with the idioms of Rails."""
