#!/usr/bin/env bash
# Usage: package.sh LLAMA_BUILD FOLDER. Packs what is built into an archive in FOLDER, and prints
# its path. Run by ./dev package.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PWD/.toolchain/build/bin:$PATH

name=$(build/bin/keepstone --version | tr ' ' -)-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

cmake --install build --strip --prefix "$stage/$name" >/dev/null
cmake --install "$1" --strip --prefix "$stage/$name" >/dev/null
node tools/licences.mjs "$stage/$name" >"$stage/$name/share/doc/keepstone/THIRD-PARTY.txt"
chmod -R u+w,go-w,a+rX "$stage/$name"

# The builder's account means nothing on another machine.
nobodys=(--owner=0 --group=0 --numeric-owner)
[ "$(uname -s)" = Linux ] || nobodys=(--uid 0 --gid 0 --numeric-owner --no-xattrs)
mkdir -p "$2"
COPYFILE_DISABLE=1 tar -czf "$stage/archive" "${nobodys[@]}" -C "$stage" "$name"
rm -f "$2"/keepstone-*.tar.gz
mv "$stage/archive" "$2/$name.tar.gz"
echo "$2/$name.tar.gz"
