"""From the model's replies to a review."""
