"""What a failed command printed: the lines that matter, and how to know them again. Nothing here reads a file."""
