type: map
mapping:
  name: {type: str, required: true}
  port: {type: int}
