# Starts an agent for each issue that is assigned to the key's user. See docs/agents.md.
database: ./inbox.db

sync:
  linear:
    enabled: true
    schedule: 30s

consumers:
  linear-tasks:
    match: { events: [assigned] }
    mark_read: true
    wake:
      exec: [node, work.mjs]
      input: prompt
      instructions_file: ./prompt.md
      max_records: 1
      timeout: 30m
      # A command gets the key only if it is passed. The agent needs it for Linear's MCP server.
      env:
        LINEAR_API_KEY: ${LINEAR_API_KEY}
