"""The few lines that show a memory: picking them, and looking for them again."""
