#!/bin/sh
# Prints the checkout's version: 1.2.3 at the tag v1.2.3, and 1.2.3+4.gabcdef0 four commits
# later. Before the first tag the count is from 0.0.0. Uncommitted changes add "dirty".
set -eu

if [ ! -e .git ] || ! described=$(git describe --tags --match 'v[0-9]*' --long --always --dirty 2>/dev/null); then
	echo 0.0.0
	exit 0
fi
case $described in
v*) ;;
*) described="v0.0.0-$(git rev-list --count HEAD)-g$described" ;;
esac
echo "$described" | sed -E 's/^v//; s/-0-g[0-9a-f]+$//; s/-([0-9]+)-(g[0-9a-f]+)(-dirty)?$/+\1.\2\3/; s/-dirty$/.dirty/'
