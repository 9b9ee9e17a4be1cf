schema: 1
sent_at: '2026-12-25T09:06:14+00:00'
sender: a b/c
recipient: anyone
subject: Hi
body: 'x

  y'
read_at: null
dismissed_at: null
