from hypothesis import HealthCheck, settings

pytest_plugins = ["perseus_core.testing"]

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
