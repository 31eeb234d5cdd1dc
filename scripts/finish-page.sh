#!/bin/sh
# Trunk runs this after each build, for what it cannot do itself.
set -eu
cd "$TRUNK_STAGING_DIR"
[ -f full.js ] || exit 0

# Trunk puts no hash in a second bundle's name, and a cache could then pair it with another deployment's page.
name="full-$(cat full.js full_bg.wasm | cksum | cut -d ' ' -f 1)"
mv full.js "$name.js"
mv full_bg.wasm "${name}_bg.wasm"

# Most sites show a link's preview only from a whole address.
image="${SITE_URL:+${SITE_URL%/}/}preview.png"
sed -e "s|content=\"full\"|content=\"$name\"|" -e "s|content=\"preview.png\"|content=\"$image\"|" index.html >named.html
mv named.html index.html
