"""Words and sentences of human languages."""
