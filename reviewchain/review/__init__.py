"""From a request to a review: its evidence, the reading of the replies, and the checks."""
