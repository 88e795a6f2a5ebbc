# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share. Everything here writes to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

have() { command -v "$1" >/dev/null 2>&1; }

# Installs those of the named Debian packages that are missing. Without root, or without apt, it names the one command
# to run and fails, so that the caller can fall back or stop.
install_packages() {
  local missing=() package as_root=()
  if ! have dpkg-query; then
    echo "This is not a Debian-like system. The packages wanted, by their Debian names: $*" >&2
    return 1
  fi
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ]; then
    if ! sudo -n true 2>/dev/null; then
      echo "To install what is missing: sudo apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo -n)
  fi
  "${as_root[@]}" apt-get update -qq >&2 &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_build_dependencies() {
  local programs=()
  have "${CXX:-c++}" || programs+=(g++)
  have cmake || programs+=(cmake)
  have make || programs+=(make)
  if ! install_packages "${programs[@]}" nlohmann-json3-dev libcxxopts-dev libutfcpp-dev libminizip-dev zlib1g-dev "$@"; then
    [ ${#programs[@]} -eq 0 ] || exit 2
    echo "Going on without them: CMake fetches the pinned source of each library that it does not find." >&2
  fi
}

# build TARGET [CMAKE OPTIONS...]: builds in build/, after CMAKE_ARGS from the environment. Concurrent calls queue.
build() {
  local target=$1 extra=()
  shift
  read -ra extra <<<"${CMAKE_ARGS:-}"
  mkdir -p "$root/build"
  (
    ! have flock || flock 9
    if [ $# -gt 0 ] || [ ${#extra[@]} -gt 0 ] || [ ! -x "$root/build/gpu-doctor" ]; then
      cmake -S "$root" --preset default "${extra[@]}" "$@" || exit
    fi
    cmake --build "$root/build" --target "$target" --parallel "$(getconf _NPROCESSORS_ONLN)"
  ) >&2 </dev/null 9>"$root/build/.lock"
}
