"""The files and folders that a command is given."""
