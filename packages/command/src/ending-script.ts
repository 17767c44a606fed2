import { MARK, WATCHED_MARK } from "./mark.js";

// Shell code, since it must also run when the inbox is dead, and in a process that costs little while it waits.

export const KILL_AFTER_SECONDS = 2;

/**
 * Reads a table of processes, and prints the live ones that are the command's: `pid:start`, and `:group` after it for
 * a member of its group. The start time tells a `known` process from a later one with the same pid.
 * The system gives the group's id to no new process while the group has a member, so a process that has it after
 * the leader was `reaped` shows that the group is another's.
 */
const SELECT = String.raw`
function add(pid, state, parent, itsGroup, start) {
  parents[pid] = parent; groups[pid] = itsGroup; ids[pid] = pid ":" start; dead[pid] = state ~ /^[ZX]/
}
/^\// {
  split($0, path, "/")
  if (path[4] !~ /^stat:/) marked[path[3]] = 1
  else if (sub(/.*\) /, "") && NF > 20) add(path[3], $18 > 1 ? "has threads" : $1, $2, $3, $20)
  next
}
/^ *[0-9]/ {
  add($1, $4, $2, $3, $7 "." $8)
  if (marks != "" && $0 ~ (" " name "=(" marks ")")) marked[$1] = 1
}
END {
  if (NR == 0) exit 1
  if (reaped && (group in ids)) group = "none"
  count = split(known, list, " ")
  for (i = 1; i <= count; i++) { sub(/:group$/, "", list[i]); isKnown[list[i]] = 1 }
  for (pid in ids)
    if (groups[pid] == group || (marks != "" && ((pid in marked) || (ids[pid] in isKnown)))) ours[pid] = 1
  for (more = marks != ""; more; ) {
    more = 0
    for (pid in ids) if (!(pid in ours) && (parents[pid] in ours)) more = ours[pid] = 1
  }
  for (pid in ours) if (!dead[pid]) printf "%s%s ", ids[pid], (groups[pid] == group ? ":group" : "")
}`;

/**
 * Defines `end_processes`, which sends SIGTERM, then SIGKILL, and returns when the processes are gone.
 * It ends the process group `$group`. If `$marks` has marks, joined by `|`, it also ends whatever has one, and all
 * descendants. `$reaped` is 1 if the group's leader is known to be gone.
 *
 * SIGTERM is sent once, so that what a process starts in order to clean up can finish. A process that outlasts
 * many SIGKILLs is another user's or is stuck in the kernel, and is given up.
 */
export const ENDING = `
trap "" HUP INT TERM
table() {
  if [ -r /proc/self/stat ]; then
    grep -as "" /proc/[0-9]*/stat
    [ -z "$marks" ] || grep -lsE "$1=($marks)$2" /proc/[0-9]*/environ /proc/[0-9]*/limits
  else
    ps axeww -o pid= -o ppid= -o pgid= -o state= -o lstart= -o command=
  fi
}
list() {
  table "$1" "$2" |
    awk -v name="$1" -v marks="$marks" -v group="$group" -v reaped="$reaped" -v known="$found" '${SELECT}'
}
look() {
  found=$(list ${MARK} "|^Max file locks +($marks) ") || { found=; [ "$reaped" = 1 ] || kill -KILL "-$group"; }
  [ -n "$found" ]
}
# A process that forks and exits during one look hides its child from that look.
any_left() { look || look; }
send() {
  case $found in *:group*) kill "-$1" "-$group" ;; esac
  for one in $found; do
    case $one in *:group) ;; *) kill "-$1" "\${one%%:*}" ;; esac
  done
}
end_processes() {
  found=
  any_left || return 0
  send TERM
  send CONT
  sleep ${KILL_AFTER_SECONDS} & grace=$!
  pause=0.02
  while kill -0 $grace; do
    sleep $pause
    pause=0.1
    any_left || { jobs >/dev/null; kill -0 $grace && kill -KILL $grace; wait; return 0; }
  done
  tries=0
  while [ $((tries += 1)) -le 20 ] && any_left; do send KILL; sleep 0.02; done
}
await_watchers() {
  tries=0
  while [ $((tries += 1)) -le 50 ] && [ -n "$(list ${WATCHED_MARK})" ]; do sleep 0.1; done
}`;
