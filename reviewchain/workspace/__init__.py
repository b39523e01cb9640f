"""A review's folder on disk: open, edit, check again, accept and save."""
