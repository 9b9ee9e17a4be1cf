from tests.plugins.tasks.contract import ClaimStoreContract


class TestFiles(ClaimStoreContract):
    pass
