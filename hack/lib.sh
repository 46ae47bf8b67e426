# shellcheck shell=bash
# Shared by the scripts in hack/.
set -euo pipefail
shopt -s inherit_errexit 2>/dev/null || true # macOS has a bash from before it

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# Downloads and builds stay outside the checkout, so that every clone shares them.
export SALVER_CACHE=${SALVER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/salver}
export ROOT
# As in the Makefile.
[[ ${GOFLAGS:-} = *-trimpath* ]] || export GOFLAGS="${GOFLAGS:+$GOFLAGS }-trimpath"

say() { echo "==> $*" >&2; }
die() { echo "$*" >&2; exit 1; }

# fingerprint FILE...: a short name for the files' content, to key a cache with.
fingerprint() { cat "$@" | cksum | cut -d' ' -f1; }

# retry SECONDS COMMAND...: silent unless the command still fails at the deadline.
retry() {
  local end=$((SECONDS + $1)) out
  shift
  until out=$("$@" 2>&1); do
    ((SECONDS < end)) || die "timed out: $*: $out"
    sleep 0.5
  done
}

# image DIR NAME [FLAG...] PROGRAM [FILE...]: writes DIR/NAME.tar. Knative asks no registry about dev.local.
image() { CGO_ENABLED=0 go -C "$ROOT" run ./hack/image -tag "dev.local/$2:local" -out "$1/$2.tar" "${@:3}"; }
