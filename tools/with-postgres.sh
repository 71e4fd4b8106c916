#!/usr/bin/env bash
# Runs a command beside an empty PostgreSQL server on loopback, which is then stopped and deleted:
#   tools/with-postgres.sh Rscript tools/test.R lazy
# The tests find it through DUASE_POSTGRES_PORT and DUASE_POSTGRES_PASSWORD.
set -euo pipefail

# Debian keeps the server's programs off the path.
for folder in /usr/lib/postgresql/*/bin; do PATH=$folder:$PATH; done
folder=$(mktemp -d)
# PostgreSQL refuses to run as root.
as_owner() {
  if [ "$(id -u)" = 0 ]; then (cd "$folder" && runuser -u postgres -- "$@"); else "$@"; fi
}
stop() {
  if [ -f "$folder/data/postmaster.pid" ]; then
    as_owner pg_ctl stop --silent -D "$folder/data" --mode immediate
  fi
  rm -rf "$folder"
}
trap stop EXIT

DUASE_POSTGRES_PASSWORD=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "$DUASE_POSTGRES_PASSWORD" >"$folder/password"
if [ "$(id -u)" = 0 ]; then chown -R postgres "$folder"; fi
as_owner initdb -D "$folder/data" --username duase --pwfile "$folder/password" \
  --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync >/dev/null

# A port that is taken stops the server from starting, and then another is tried.
for attempt in 1 2 3 4 5; do
  DUASE_POSTGRES_PORT=$((20000 + RANDOM % 10000))
  options="-h 127.0.0.1 -p $DUASE_POSTGRES_PORT -k '' -F"
  if as_owner pg_ctl start --silent -D "$folder/data" -l "$folder/log" -o "$options"; then break; fi
  if [ "$attempt" = 5 ]; then cat "$folder/log" && exit 1; fi
done
export DUASE_POSTGRES_PORT DUASE_POSTGRES_PASSWORD
"$@"
