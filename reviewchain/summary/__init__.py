"""From an article and the model's replies to a summary."""
