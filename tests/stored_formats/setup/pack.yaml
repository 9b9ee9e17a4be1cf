version: 1
name: shop
renders:
- name: claude-code
  source: .perseus/context.md
  output: CLAUDE.md
  assistant: claude-code
