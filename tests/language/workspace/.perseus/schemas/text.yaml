type: str
