#!/bin/sh
# Prints the URL of the branch's open pull request, which it opens if there is none. See docs/repository.md.
set -eu
export GH_REPO="$LINEAR_INBOX_REPOSITORY"
# A fork may have a branch of the same name.
url=$(gh pr list --head="$LINEAR_INBOX_BRANCH" --json=url,isCrossRepository \
  --jq='map(select(.isCrossRepository | not))[0].url // empty')
[ -n "$url" ] || url=$(gh pr create --head="$LINEAR_INBOX_BRANCH" --base="$LINEAR_INBOX_BASE" \
  --title="$LINEAR_INBOX_TITLE" --body="$LINEAR_INBOX_URL")
echo "$url"
