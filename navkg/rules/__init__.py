"""Constraints that forbid a text, and the added lines that break them; guards on shell commands."""
