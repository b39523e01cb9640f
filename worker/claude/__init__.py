"""Everything that talks to the Messages API."""
