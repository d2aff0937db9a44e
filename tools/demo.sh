#!/usr/bin/env bash
# Imports an invented history into a scratch home and asks it questions. Run by ./dev demo.
set -euo pipefail

KEEPSTONE_HOME=$(mktemp -d)
export KEEPSTONE_HOME
unset KEEPSTONE_MIND
trap 'rm -rf "$KEEPSTONE_HOME"' EXIT

step() {
  printf '\n# %s\n$ keepstone' "$1"
  shift
  for word; do
    case $word in
      *" "*) printf ' "%s"' "$word" ;;
      *) printf ' %s' "$word" ;;
    esac
  done
  printf '\n'
  build/bin/keepstone "$@"
}

step "Take in a history. The first time, this downloads a 134 MB model." \
  import examples/sample-history.jsonl
step "By meaning: no message says 'dog'." recall "what is our dog called" -k 1
step "By words, in any form." recall "who is patching the roof" -k 2
step "By date, and why it ranked." recall "what did we decide last winter" --now 2026-06-20 -k 1 --explain
step "In any script." recall 北京 -k 1
step "In code." recall parseConfigFile -k 1
step "What a model would be given for a prompt." context "what should I bake for my sister"
step "Distil facts and a wiki. It needs no language model." consolidate
step "Every sentence cites its source." wiki show Profile
step "Add a fact of your own." remember "The spare key is under the blue flowerpot."
step "It is there at once." recall "where did I hide a key" -k 1
step "Forget it: no file in the home holds the words afterwards." forget --matching flowerpot --yes
step "The signed log still checks out." verify

cat <<'EOF'

That home was a scratch one, and is now deleted. For your own history:

  ./dev install
  keepstone import ~/Downloads/your-chatgpt-export.zip
  keepstone serve --open
  keepstone connect
EOF
