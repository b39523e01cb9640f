"""The article summary."""
