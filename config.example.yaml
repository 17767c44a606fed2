# yaml-language-server: $schema=./config.schema.json
# Copy this to config.yaml and set LINEAR_API_KEY. docs/config.md describes each key.
# Apart from `enabled`, the values here are the defaults.

database: ./inbox.db # relative to this file; or postgres://user:password@host/name

sync:
  message_ttl_days: 7 # how long an acknowledged record stays
  consumer_cursor_ttl_days: 30 # how long an idle consumer that is not named below holds records back

  linear:
    enabled: true
    schedule: "*/5 * * * *" # cron, an interval such as 10s, or adaptive (recommended for `run`)
    api_key: ${LINEAR_API_KEY} # or, in its place, api_key_file: ./linear.key
    # or an app: oauth: { client_id: "${LINEAR_CLIENT_ID}", client_secret: "${LINEAR_CLIENT_SECRET}" }
    api_url: https://api.linear.app/graphql
    types: [assigned, mentioned, comments] # also reactions, projects, initiatives, documents
    include_bots: false
    allow_actors: [] # ids or members' e-mail addresses, such as "*@example.com"
    deny_actors: []
    allow_teams: []
    deny_teams: []
    overlap: 2m # how late a notification may appear and still be found by the next poll
    audit: 1h # how often a poll also looks through the last 24 hours for what was missed, or false
    max_gap: 90d # how far back to report after more than a day without a poll
    batch_size: 250
    timeout: 30s
    condense: false # or { exec: [program, argument] }
    mcp: true # offer Linear's own MCP server for writes
    quota_share: 0.25 # what adaptive and prompted polls may spend
    live: false # Linear's subscription socket prompts a poll
    # webhook: { secret: "${LINEAR_WEBHOOK_SECRET}", port: 8787 }

  # A further account takes the same keys.
  # "linear:work":
  #   enabled: true
  #   api_key: ${LINEAR_WORK_KEY}
# The consumer `inbox` always exists. Each one named here has a position of its own.
# consumers:
#   coder:
#     match: { events: [assigned, mentioned], actors: [], teams: [], projects: [] }
#     wake: { exec: [my-agent], input: json, coalesce: 1500ms, following: true } # or http: {url, secret}, or mcp: true
#     mark_read: false
#   builder: # one agent an issue: see docs/lanes.md, docs/brief.md and docs/feedback.md
#     match: { teams: [APP] }
#     wake: { agent: claude, concurrency: 3, repository: "git@github.com:acme/app.git" }

#   billing-lead: {}
# routes: { default: coder, projects: { "Billing*": billing-lead } }

shutdown_grace: 4s # how long a shutdown waits for a receiver at work
mcp_servers: {} # an entry named linear wins over the built-in one
# web: { port: 8788 } # `run` then serves the web page
