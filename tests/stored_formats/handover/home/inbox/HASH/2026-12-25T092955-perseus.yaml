schema: 1
sent_at: '2026-12-25T09:29:55.638884+00:00'
sender: perseus
recipient: anyone
subject: hey
body: ''
read_at: null
dismissed_at: null
