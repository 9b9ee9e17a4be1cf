next: run tests
notes: 'a

  b'
stale_after: '2026-12-26T09:06:13.441834+00:00'
status: wip
task: 'Fix é: auth'
version: 1
workspace: WORKSPACE
written: '2026-12-25T09:06:13.441834+00:00'
