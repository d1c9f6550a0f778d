#!/usr/bin/env bash
# Runs a private PostgreSQL with pgvector, for trying yore and for its tests.
#
#   eval "$(scripts/postgres.sh)"     install, start, make a database named yore, print the exports
#   scripts/postgres.sh restart       stop as in a crash, and start again
#   scripts/postgres.sh stop
#
# Needs micromamba. The programs go to YORE_DEV_CACHE (for root, /var/cache/yore-dev), and the data to
# YORE_DEV_POSTGRES_DATA, in /tmp by default.
# The server listens on 127.0.0.1:YORE_DEV_POSTGRES_PORT and asks for no password: keep nothing private in it.
set -euo pipefail

cache=${YORE_DEV_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/yore-dev}
port=${YORE_DEV_POSTGRES_PORT:-15432}
data=${YORE_DEV_POSTGRES_DATA:-${TMPDIR:-/tmp}/yore-postgres-$UID-$port}
url=postgres://yore@127.0.0.1:$port

say() { echo "postgres.sh: $*" >&2; }
die() { say "$@"; exit 1; }

# PostgreSQL refuses to run as root. It then runs as nobody, who cannot read root's home.
owner=()
if ((UID == 0)); then
	owner=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
	cache=/var/cache/yore-dev
fi
bin=$cache/postgres/bin

pg_ctl() { (cd / && "${owner[@]}" "$bin/pg_ctl" -D "$data" "$@"); }
running() { [[ -f $data/PG_VERSION ]] && pg_ctl status >/dev/null; }

install_server() {
	[[ -x $bin/postgres ]] && return
	command -v micromamba >/dev/null || die "micromamba is needed: install it, then run this again"
	say "installing PostgreSQL in $cache/postgres"
	micromamba create -y -q -p "$cache/postgres" -c conda-forge 'postgresql=18' pgvector >&2
}

create_cluster() {
	[[ -f $data/PG_VERSION ]] && return
	mkdir -m 700 "$data"
	((UID)) || chown nobody "$data"
	pg_ctl initdb -s -o '--username=yore --auth=trust --encoding=UTF8 --locale=C --no-sync' >&2
	cat >>"$data/postgresql.conf" <<-CONF
		listen_addresses = '127.0.0.1'
		unix_socket_directories = ''
		max_connections = 200
		shared_buffers = ${YORE_DEV_POSTGRES_MEMORY:-256MB}
		max_wal_size = 4GB
	CONF
}

start() {
	install_server
	create_cluster
	running || pg_ctl start -s -w -t 300 -l "$data/server.log" -o "-p $port" </dev/null >&2 ||
		die "it did not start: see $data/server.log, or set YORE_DEV_POSTGRES_PORT to a free port"
	"$bin/psql" -Xq "$url/postgres" <<<"select 'create database yore' where not exists (
		select from pg_database where datname = 'yore') \\gexec"
	printf 'export YORE_DB=%q YORE_TEST_POSTGRES=%q\n' "$url/yore" "$url"
}

stop() { ! running || pg_ctl stop -s -m "$1"; }

case ${1:-start} in
start) start ;;
restart) stop immediate && start ;;
stop) stop fast ;;
*) die "usage: postgres.sh [start | restart | stop]" ;;
esac
