"""A review's folder on disk. Start at `SavedReview`. Nothing here prints, or reads a setting."""
