"""What makes the engine a Celery process: configuration, consumer steps, start-up, logs and Flower."""
