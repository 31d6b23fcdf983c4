"""Where anchored code went, when it is no longer in its place."""
