version: 1
written: '2026-12-25T09:11:48.932096+00:00'
stale_after: '2026-12-26T09:11:48.932096+00:00'
task: 'mine: "x"'
notes: "a\nb é"
workspace: WORKSPACE
agent: me
branch: master
commit: 254f9d01f2aa824fe072939fd856f111e9c6509a
uncommitted: [new]
