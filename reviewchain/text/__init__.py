"""Quotes, figures, sentences and tokens: pure functions that several jobs use."""
