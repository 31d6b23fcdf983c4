"""Ranking notes against a text, by words and optionally by meaning."""
