#!/usr/bin/env bash
# Runs a command with TEST_DATABASE_URL set to a throwaway Postgres cluster on loopback.
# TEST_POSTGRES_RESTART is a command that restarts that cluster.
set -euo pipefail

bin=$(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | sort -V | tail -1 || true)
[ -x "$bin/initdb" ] || bin=$(dirname "$(command -v initdb || echo .)")
[ -x "$bin/initdb" ] || { echo "No Postgres server is installed. On Debian: apt-get install postgresql" >&2; exit 1; }

folder=$(mktemp -d)
as=()
if [ "$(id -u)" = 0 ]; then
  # The server refuses to run as root.
  chown nobody "$folder"
  as=(runuser -u nobody --)
fi
server() { (cd "$folder" && "${as[@]}" "$bin/$@"); }
trap 'server pg_ctl -D data -m immediate stop >/dev/null 2>&1 || true; rm -rf "$folder"' EXIT

port=$(node -e 'const s = require("net").createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
password=$(node -p 'require("crypto").randomUUID()')
echo "$password" >"$folder/password"
server initdb -D data -U inbox --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-locale --no-sync >/dev/null
server pg_ctl -D data -l log -w -o "-h 127.0.0.1 -p $port -k $folder -N 200" start >/dev/null

export TEST_DATABASE_URL="postgres://inbox:$password@127.0.0.1:$port/postgres"
export TEST_POSTGRES_RESTART="cd $folder && ${as[*]} $bin/pg_ctl -D data -l log -w -m fast restart"
"$@"
