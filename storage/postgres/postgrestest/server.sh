# Usage: sh -c SCRIPT sh PORT PASSWORD
# Runs a PostgreSQL in a temporary folder, obeying "start" and "stop" on standard input
# and answering each with a line. When the input ends, as it does however the test's
# process dies, the server and its folder go.
set -eu
for bin in /usr/lib/postgresql/*/bin; do PATH=$bin:$PATH; done
dir=$(mktemp -d /tmp/skep-postgres.XXXXXX)
as=
trap '$as pg_ctl -D data -m immediate stop >/dev/null 2>&1 || :; rm -rf "$dir"' EXIT
trap exit INT TERM PIPE
cd "$dir"
echo "$2" >password
if [ "$(id -u)" = 0 ]; then # which PostgreSQL refuses to run as
	chown -R nobody .
	as="setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups"
fi
$as initdb -D data -U skep --pwfile=password --auth=md5 -E UTF8 --locale=C --no-sync >/dev/null
cat >>data/postgresql.conf <<-EOF
	port = $1
	listen_addresses = '127.0.0.1'
	unix_socket_directories = ''
	max_connections = 300
	shared_buffers = 32MB
	fsync = off
	autovacuum = off
EOF
while read -r command; do
	case $command in
	start) $as pg_ctl -D data -l log start </dev/null >/dev/null || { cat log >&2; exit 1; } ;;
	stop) $as pg_ctl -D data -m immediate stop >/dev/null ;;
	esac
	echo done
done
