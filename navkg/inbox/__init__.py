"""Proposals: lessons that navkg has noticed, which wait for a person or their agent to word them."""
