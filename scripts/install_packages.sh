#!/usr/bin/env bash
# Installs the Debian packages that it is given.
set -euo pipefail

apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o DPkg::Lock::Timeout=120)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install --no-install-recommends "$@"
