#!/bin/sh
# Installs Debian's Chromium for the browser tests, where it is missing and can be installed without a prompt.
# Without a browser those tests are skipped, unless FOGLINE_NEED_BROWSER is set, as it is in CI: then they fail.
set -eu

[ -z "${FOGLINE_CHROMIUM:-}" ] || exit 0
for name in chromium chromium-browser google-chrome; do
    if command -v "$name" >/dev/null; then exit 0; fi
done

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

if command -v apt-get >/dev/null && as_root apt-get update -qq &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-liberation; then
    exit 0
fi
echo "Chromium could not be installed. For the browser tests, put it on PATH or name it in FOGLINE_CHROMIUM." >&2
[ -z "${FOGLINE_NEED_BROWSER:-}" ]
