# shellcheck shell=bash
# Installs conda-forge environments under .toolchain/ of the current folder. Sourced by ./dev.

fail() {
  echo "dev: $*" >&2
  exit 1
}

conda_platform() {
  case "$(uname -s) $(uname -m)" in
    "Linux x86_64") echo linux-64 ;;
    "Linux aarch64") echo linux-aarch64 ;;
    "Darwin x86_64") echo osx-64 ;;
    "Darwin arm64") echo osx-arm64 ;;
    *) fail "Keepstone builds on Linux and macOS, on x86-64 and arm64." ;;
  esac
}

# Prints the path of micromamba, mamba or conda. Downloads micromamba when there is none.
package_manager() {
  local name own=$PWD/.toolchain/micromamba
  for name in micromamba mamba conda; do
    command -v "$name" && return
  done
  if [ ! -x "$own" ]; then
    echo "Downloading micromamba" >&2
    curl --fail --location --silent --show-error --output "$own.part" \
      "https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-$(conda_platform)" ||
      fail "could not download micromamba. Install micromamba, mamba or conda, then run this again."
    chmod +x "$own.part"
    mv "$own.part" "$own"
  fi
  echo "$own"
}

# Prints the packages of an environment file, less those marked for another system.
packages_in() {
  local other=osx
  [ "$(uname -s)" = Linux ] || other=linux
  sed -n -e "/# \[$other\]/d" -e 's/^  - \([^ ]*\).*/\1/p' "$1"
}

# provide NAME FILE: makes .toolchain/NAME hold what FILE lists, and puts it first on the PATH.
provide() {
  local prefix=$PWD/.toolchain/$1 wanted manager package packages=()
  # An environment has its own path built in, so a moved clone needs a new one.
  wanted=$(echo "$prefix" && packages_in "$2")
  if [ "$(cat "$prefix/.provided" 2>/dev/null)" != "$wanted" ]; then
    echo "Installing the $1 tools into .toolchain/$1" >&2
    mkdir -p .toolchain
    manager=$(package_manager)
    while read -r package; do packages+=("$package"); done < <(packages_in "$2")
    rm -rf "$prefix"
    [ "$1" != build ] || rm -rf build/build.ninja build/CMakeCache.txt build/lint build/llama build/portable-llama
    "$manager" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "${packages[@]}" >"$prefix.log" 2>&1 || {
      cat "$prefix.log" >&2
      fail "could not install the $1 tools. Check the connection, then run this again."
    }
    echo "$wanted" >"$prefix/.provided"
  fi
  export PATH=$prefix/bin:$PATH
}

# once NAME FILE COMMAND...: runs COMMAND unless it has succeeded with this FILE in .toolchain/NAME.
once() {
  local stamp
  stamp=.toolchain/$1/.done-$(basename "$2")
  cmp -s "$2" "$stamp" && return
  echo "Installing what $2 lists" >&2
  "${@:3}" >&2 || fail "could not install what $2 lists. Check the connection, then run this again."
  cp "$2" "$stamp"
}

# The web app's libraries, its bundler and its linters. Needs Node.js on the PATH.
provide_web_packages() {
  [ -d web/node_modules ] || rm -f .toolchain/.done-package-lock.json
  once . web/package-lock.json npm ci --prefix web --include=dev --ignore-scripts --silent
}

# Looks where tests/support/chromium.py does. Only root is given a system package.
provide_chromium() {
  local name
  for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome; do
    command -v "$name" >/dev/null && return
  done
  echo "Installing Chromium" >&2
  if [ "$(id -u)" = 0 ] && grep -qsx ID=debian /etc/os-release; then
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium
  else
    python -m playwright install chromium
  fi >/dev/null || fail "could not install Chromium. Install it yourself, or name it in CHROMIUM."
}

# Python, Node.js, and the real clients and agents that the tests run against Keepstone.
provide_test_tools() {
  provide test tools/test-environment.yml
  local pip=(python -m pip install --quiet --root-user-action=ignore)
  once test tools/test-requirements.txt "${pip[@]}" -r tools/test-requirements.txt
  # Hermes pins other versions of those, and only its plugin loader is needed.
  once test tools/hermes-requirements.txt "${pip[@]}" --no-deps -r tools/hermes-requirements.txt
  [ -d tests/node_modules ] || rm -f .toolchain/test/.done-package.json
  once test tests/package.json npm install --prefix tests --no-package-lock --no-audit --no-fund --silent
}

# Whisper and Piper, after provide_test_tools. Tests name them, so the PATH stays as it was.
provide_speech_tools() {
  (provide speech tools/speech-environment.yml)
  once test tools/speech-requirements.txt \
    python -m pip install --quiet --root-user-action=ignore -r tools/speech-requirements.txt
}
