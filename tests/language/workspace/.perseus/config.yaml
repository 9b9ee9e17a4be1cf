render:
  allow_query_shell: true
  allow_agent_shell: true
  allow_services_command: true
directives:
  aliases:
    "@port": "@read app.env key=PORT"
perseus_vault:
  enabled: false
  auto_inject: false
