"""The Celery app, its settings, and the engine that runs each job."""
