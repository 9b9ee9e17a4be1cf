from tests.plugins.inbox.contract import InboxStoreContract


class TestFiles(InboxStoreContract):
    pass
