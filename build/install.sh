#!/bin/sh
# Usage: build/install.sh desktop|headless DESTDIR PREFIX PROGRAM
#        build/install.sh remove DESTDIR PREFIX
# Lays Skep out under PREFIX, for "make install" and for the .deb alike.
set -eu
umask 022

what=$1 prefix=${3%/} root=$2${3%/}
linux=$(dirname "$0")/linux

# Desktop entries and units each have an escaping of their own for these.
case $3 in
[!/]* | "" | *[\"\'\\\`\$%]*)
	printf 'PREFIX must start with / and have no quotes, backslashes, $ or %%; it is "%s".\n' "$3" >&2
	exit 1
	;;
esac

user_unit=share/systemd/user/skep.service
system_unit=lib/systemd/system/skep@.service
entry=share/applications/skep.desktop
icon=share/icons/hicolor/256x256/apps/skep.png

# put MODE SOURCE TARGET replaces the target, which may be a program that is running.
put() {
	mkdir -p "$(dirname "$root/$3")"
	install -m "$1" "$2" "$root/$3"
}

# launcher TARGET installs the file of that name, with the program's full path in it.
launcher() {
	mkdir -p "$(dirname "$root/$1")"
	program=$(printf '%s' "$prefix/bin/skep" | sed 's/[&|]/\\&/g')
	sed -E "s|^(Exec(Start)?)=skep|\1=\"$program\"|" "$linux/$(basename "$1")" >"$root/$1"
}

if [ "$what" != desktop ]; then
	rm -f "$root/$entry" "$root/$icon"
fi
if [ "$what" = remove ]; then
	rm -f "$root/bin/skep" "$root/bin/skep.exe" "$root/$user_unit" "$root/$system_unit"
	exit 0
fi

put 755 "$4" "bin/$(basename "$4")"
if [ "$(uname -s)" = Linux ]; then
	launcher $user_unit
	case $prefix in /usr | /usr/local) launcher $system_unit ;; esac
fi
if [ "$what" = desktop ]; then
	launcher $entry
	put 644 "$linux/skep.png" $icon
fi

[ -z "$2" ] || exit 0
echo "Installed $prefix/bin/skep."
case :$PATH: in
*:"$prefix/bin":*) ;;
*) echo "That folder is not on your PATH. Add it with: export PATH=\"$prefix/bin:\$PATH\"" ;;
esac
