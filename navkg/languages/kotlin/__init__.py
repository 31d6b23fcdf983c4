"""Kotlin, and its scripts."""

from navkg.languages.kotlin.tree import repaired

TREE = repaired
