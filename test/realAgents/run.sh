#!/bin/sh
# Runs the chat against real agents, with an empty environment and a network of loopback alone. Linux only.
# Usage: test/realAgents/run.sh FOLDER [VITEST OPTIONS], where FOLDER holds the agents' programs.
set -eu
programs=$(realpath "${1:?Name the folder that holds the agents}")
shift
cd "$(dirname "$0")/../.."
exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc \
  env -i NO_COLOR=1 PATH="$programs:$(dirname "$(command -v node)"):/usr/bin:/bin:/usr/sbin:/sbin" \
  sh -c 'ip link set lo up && node node_modules/vitest/vitest.mjs run --config test/realAgents/vitest.config.mjs "$@"' sh "$@"
