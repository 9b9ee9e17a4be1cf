from tests.plugins.checkpoints.contract import CheckpointStoreContract


class TestFiles(CheckpointStoreContract):
    pass
