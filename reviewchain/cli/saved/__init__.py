"""A finished review on disk: its formats, a person's corrections, and its findings."""
