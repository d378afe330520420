#!/usr/bin/env bash
# Installs PostgreSQL and nginx from Debian's packages, if they are missing. Tests start private instances of both.
set -euo pipefail

missing=()
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || command -v initdb >/dev/null || missing+=(postgresql)
[[ -x /usr/sbin/nginx ]] || command -v nginx >/dev/null || missing+=(nginx-light)
((${#missing[@]})) || exit 0

"$(dirname "$0")/install_packages.sh" "${missing[@]}"
