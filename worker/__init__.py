"""The Celery app, its settings, and one subpackage for each subject."""
