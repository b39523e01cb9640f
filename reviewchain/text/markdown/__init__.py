"""A model's markdown, made safe to set inside a report."""
