packages:
  - packages/*
engineStrict: true
overrides:
  # Version 13 crashes Node 20.
  better-sqlite3: ^12.11.1
allowBuilds:
  better-sqlite3: true
  esbuild: true
