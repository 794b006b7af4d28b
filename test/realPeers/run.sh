#!/bin/sh
# Runs tests against real assistants and servers, with an empty environment and a network of loopback alone. Linux only.
# Usage: test/realPeers/run.sh FOLDER agents|connected|llamaServer|compare|sync|sessions [VITEST OPTIONS], where FOLDER holds their programs.
# `compare` and `sync` take the projects in PROJECTS, with colons between them.
# `sessions` keeps its records in hermes-sessions, in the temporary folder. Delete that to record them again.
set -eu
programs=$(realpath "${1:?Name the folder that holds the programs}")
shift
start=$PWD
cd "$(dirname "$0")/../.."
exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc \
  env -i NO_COLOR=1 PROGRAMS="$programs" PROJECTS="${PROJECTS:-}" START="$start" \
  PATH="$programs:$(dirname "$(command -v node)"):/usr/bin:/bin:/usr/sbin:/sbin" \
  sh -c 'ip link set lo up && node node_modules/vitest/vitest.mjs run --config test/realPeers/vitest.config.mjs "$@"' sh "$@"
