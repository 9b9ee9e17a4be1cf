type: object
required: [name, owner]
