from tests.surface.record import current, recorded


def test_the_public_surface_only_grows_and_is_recorded():
    now, before = current(), recorded()
    assert sorted(before - now) == [], "programs rely on these: they must keep working"
    assert sorted(now - before) == [], "run `python -m tests.surface.record`"
