"""The graph of definitions, imports and calls, and the notes that anchors tie to it."""
