"""The review job: evidence, grounding, prose and the report."""
