# Gives each issue a git worktree and a branch of its own. See docs/agents.md.
database: ./inbox.db

sync:
  linear: { enabled: true, schedule: adaptive }

consumers:
  coder:
    wake:
      # REPOSITORY is the absolute path of a clone.
      exec: [./work.sh, "${REPOSITORY}"]
      input: prompt
      per: issue
      workdir: ./work
      instructions: >-
        This folder is a git worktree of our repository, on this issue's own branch. Make the change that the issue
        asks for, and end with a short account of it.
      feedback: [seen, start, reply, failure]
