"""Proposals from what a project has already written down: its history, its comments and its tasks."""
