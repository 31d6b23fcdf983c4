"""Constraints that forbid a text, and the added lines that break them."""
