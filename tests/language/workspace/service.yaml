name: api
port: 8080
