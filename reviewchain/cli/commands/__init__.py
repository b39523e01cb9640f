"""The commands as Typer sees them: their arguments, their help, and whom they call."""
