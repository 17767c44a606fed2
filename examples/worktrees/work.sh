#!/bin/sh
# Runs in the lane's folder, with the repository as its argument. Exit 75 has the wake offered again.
command -v claude >/dev/null || { echo "claude is not on the PATH" >&2; exit 75; }

# Standard output is posted in Linear, so git's goes to standard error.
if [ ! -e .git ]; then
  branch="agent/$(basename "$PWD")"
  git -C "$1" worktree prune >&2 || exit 75
  git -C "$1" show-ref --quiet "refs/heads/$branch" || git -C "$1" branch "$branch" >&2 || exit 75
  git -C "$1" worktree add "$PWD" "$branch" >&2 || exit 75
fi

exec claude -p --continue --permission-mode acceptEdits
