"""What each language defines. One module a language, each with a table `DEFINERS` of node type to reader."""
