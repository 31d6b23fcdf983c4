"""The disposable SQLite cache, brought up to date with the files before every read. All local SQL is here."""
