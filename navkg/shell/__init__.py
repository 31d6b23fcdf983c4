"""Reading a shell command: what would run, where, and with which files. Nothing here runs one."""
