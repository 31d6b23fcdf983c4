"""From every file's facts to one graph: names are resolved through scopes, imports and inheritance."""
