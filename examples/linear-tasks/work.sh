#!/bin/sh
# Gets one wake on standard input. Exit 75 says that nothing was done, so the wake is offered again.
command -v claude >/dev/null || { echo "claude is not on the PATH" >&2; exit 75; }
servers=$(linear-inbox mcp-config json --only linear) || exit 75

cat prompt.md - | claude -p --strict-mcp-config --mcp-config "$servers" --allowedTools mcp__linear
