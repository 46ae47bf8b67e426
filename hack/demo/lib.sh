# shellcheck shell=bash
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

# show COMMAND...: prints a command, then runs it.
show() { echo "\$ $*" && "$@"; }

# predict URL NAME [CURL OPTION...]: sends the demo's request.
predict() { curl -fsS --noproxy '*' --max-time 60 -d "@$MODELS/request.json" "${@:3}" "$1/v1/models/$2:predict"; }

# compare URL NAME VERSION: prints the answer above the training library's own.
compare() {
  retry 20 predict "$1" "$2" # an ingress may load a route a moment after it is reported ready
  echo "\$ curl $1/v1/models/$2:predict -d '$(cat "$MODELS/request.json")'"
  echo "  Salver:      $(predict "$1" "$2")"
  echo "  the library: $(cat "$MODELS/$2/$3.json")"
}
