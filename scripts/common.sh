# shellcheck shell=bash disable=SC2034
# What the scripts share: the Debian packages, and building. Everything here talks on standard error.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# Debian 12's default Boost is older than the 1.81 that berth needs.
boost=libboost-dev
grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release && boost=libboost1.81-dev

build_packages=(g++ cmake ninja-build pkg-config "$boost" libcli11-dev libcurl4-openssl-dev libexpected-dev
  libfmt-dev libmimalloc-dev libprotozero-dev libsimdjson-dev libssl-dev libyaml-dev prometheus-cpp-dev zlib1g-dev
  libarchive-dev libre2-dev)
packaging_packages=(dpkg-dev file)
control_plane_packages=(python3 openssl)
test_packages=("${build_packages[@]}" "${control_plane_packages[@]}" ccache mold libgtest-dev libgmock-dev
  libbenchmark-dev clang-19 libclang-rt-19-dev clang-format-19 clang-tidy-19 clang-tools-19 shellcheck mypy
  chromium bubblewrap git pre-commit time)
# For the tests of the package, the man page, completion and the schemas.
test_packages+=("${packaging_packages[@]}" man-db zsh fish python3-jsonschema)

say() { echo "$(basename "$0"): $*" >&2; }

die() {
  say "$@"
  exit 2
}

# install_packages PACKAGE... installs those that are missing, and first says which.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian; assuming that the equivalents of these are installed: $*"
    return
  fi
  local package installed missing=() as_root=()
  installed=$(dpkg-query -W -f='${db:Status-Status}:${Package}\n' "$@" 2>/dev/null || true)
  for package; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed:$package"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "installing ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  {
    "${as_root[@]}" apt-get update -qq &&
      "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        "${missing[@]}"
  } </dev/null >&2 || die "could not install ${missing[*]}"
}

# configure PRESET [CMAKE_FLAG...] shows CMake's output only if it fails.
configure() {
  local output
  output=$(cmake -S "$root" --preset "$@" </dev/null 2>&1) && return
  echo "$output" >&2
  return 1
}

# build PRESET [TARGET...] is silent when there is nothing to do.
build() {
  ninja -C "$root/build/$1" "${@:2}" </dev/null 2>&1 |
    sed -uE '/Entering directory|Re-checking globbed|no work to do/d' >&2
}

# Brings build/release/berth up to date. The lock lets `scripts/run ... | scripts/run ...` work.
build_berth() {
  mkdir -p "$root/build"
  (
    flock 9
    install_packages "${build_packages[@]}"
    [[ -e $root/build/release/build.ninja ]] || configure release -DBUILD_TESTING=OFF || exit
    build release berth
  ) 9>"$root/build/lock" || die "could not build berth"
}
