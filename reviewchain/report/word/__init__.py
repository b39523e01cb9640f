"""The report as a Word file. Importing the modules here needs the `documents` extra."""
