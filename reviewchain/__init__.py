"""Planning evidence in, a cycling review out."""
