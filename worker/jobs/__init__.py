"""One room for each job. No job imports another."""
