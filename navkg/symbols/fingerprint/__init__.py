"""Fingerprints: each language's canonical spelling of tokens, and their digest."""
