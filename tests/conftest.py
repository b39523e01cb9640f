import os

from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.acceptance.fixtures", "tests.no_processes"]

# Tests cannot spend money or touch a real store: nothing is inherited that could point at either.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "REVIEWCHAIN_", "CELERY_", "FLOWER_", "CLAUDE_", "SUMMARY_", "REDIS_")):
        del os.environ[name]
os.environ["REVIEWCHAIN_ENV_FILE"] = ""
# Or each of the many workers that tests start would compile our modules again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
