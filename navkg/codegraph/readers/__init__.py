"""From a syntax tree to facts. One module a language, each with a subclass of `Reader` as its `READER`."""
