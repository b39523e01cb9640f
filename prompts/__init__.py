"""Prompt templates, and the functions that fill them."""
