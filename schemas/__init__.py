"""Pydantic contracts and error types. No I/O."""
