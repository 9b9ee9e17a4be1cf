from tests.plugins.llm.support import endpoint as endpoint
