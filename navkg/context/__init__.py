"""What goes into an agent's context: chosen, worded and packed into a budget."""
