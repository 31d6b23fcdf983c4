"""Reading a shell command: what would run, where, and with which files. Nothing here runs one."""

# What hosts call the tool that does, in lower case.
SHELL_TOOLS = ("bash", "powershell", "shell", "run_shell_command", "run_in_terminal", "exec_command", "shell_command")
FOLDER_KEYS = ("workdir", "dir_path", "working_directory")
