"""The people, systems and tools that facts and constraints are about."""
