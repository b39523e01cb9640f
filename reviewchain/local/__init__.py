"""A private Redis and worker on this machine, as child processes."""
