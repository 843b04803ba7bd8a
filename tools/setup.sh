# shellcheck shell=bash
# What the scripts share: installing packages, and building. All of it prints to standard error.

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")

jobs=${SETTLE_JOBS:-$(nproc)}

say() { echo "settle: $*" >&2; }

is_header() { [[ $1 == *.h || $1 == *.hpp ]]; }

# find_header HEADER: prints its path, or fails.
find_header() {
  local folder path extra
  IFS=: read -ra extra <<<"${CPATH:-}:${CMAKE_PREFIX_PATH:-}"
  for folder in /usr/include /usr/include/*-linux-gnu* /usr/local/include "${extra[@]}"; do
    for path in "$folder/$1" "$folder/include/$1"; do
      [[ -n $folder && -e $path ]] && echo "$path" && return 0
    done
  done
  return 1
}

# is_present COMMAND | HEADER | /FILE
is_present() {
  if [[ $1 == /* ]]; then
    [[ -e $1 ]]
  elif is_header "$1"; then
    find_header "$1" >/dev/null
  else
    command -v "$1" >/dev/null
  fi
}

# install_packages GROUP...: those of packages.txt that are missing.
install_packages() {
  local package group sign missing=() as_root=()
  while read -r package group sign; do
    [[ $package != \#* && " $* " == *" $group "* ]] || continue
    is_present "$sign" || missing+=("$package")
  done <"$root/tools/packages.txt"
  ((${#missing[@]})) || return 0

  ((EUID == 0)) || as_root=(sudo)
  if ! is_present apt-get; then
    say "there is no apt here. Install what Debian calls: ${missing[*]}"
    exit 2
  elif ((EUID != 0)) && ! is_present sudo; then
    say "packages are missing. As root, run: apt-get install ${missing[*]}"
    exit 2
  fi
  say "installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q)
  "${apt[@]}" update >&2 </dev/null || say "apt could not update all of its lists"
  if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null; then
    say "could not install ${missing[*]}"
    exit 2
  fi
}

# install_ruff: puts ruff on the PATH. Debian 12 has none, so it comes from conda-forge, or else from
# PyPI. The version is fixed, since another one may format the code differently.
install_ruff() {
  local version=0.16.9 folder=$root/build-ruff
  PATH=$folder/bin:$PATH
  [[ $(ruff --version 2>/dev/null) != "ruff $version" ]] || return 0
  say "installing ruff $version"
  rm -rf "$folder"
  if is_present micromamba; then
    micromamba create -qy --no-deps -p "$folder" -c conda-forge "ruff=$version"
  else
    /usr/bin/python3 -m pip install -q --target "$folder" "ruff==$version"
  fi >&2 </dev/null || {
    say "could not install ruff"
    exit 2
  }
  hash -r
}

is_configured() { [[ -e $1/build.ninja || -e $1/Makefile ]]; }

# mpi_has_changed FOLDER: whether Open MPI was installed or removed since that build was configured.
mpi_has_changed() {
  local found=no installed=no
  grep -qiE '^SETTLE_MPI:BOOL=(on|true|yes|1)$' "$1/CMakeCache.txt" || return 1
  grep -qx 'OPEN_MPI_FOUND:INTERNAL=1' "$1/CMakeCache.txt" && found=yes
  pkg-config --exists ompi-c && installed=yes
  [[ $found != "$installed" ]]
}

# configure FOLDER [CMAKE OPTION...]
configure() {
  local generator=()
  [[ -e $1/CMakeCache.txt ]] || generator=(-G Ninja)
  cmake -S "$root" -B "$@" "${generator[@]}" --log-level=WARNING >&2 </dev/null || exit 2
}

# shellcheck disable=SC2034  # for the scripts that source this one
address_sanitizers='-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS'

# configure_with_clang FOLDER FLAGS [CMAKE OPTION...]: a build for a sanitizer or a fuzzer.
configure_with_clang() {
  CXX=clang++-19 configure "$1" -DCMAKE_BUILD_TYPE=Sanitized -DSETTLE_BATCHES=ON -DSETTLE_MPI=OFF \
    -DSETTLE_ASSERTIONS=ON -DCMAKE_CXX_FLAGS="-w -gline-tables-only $2" "${@:3}"
}

# build FOLDER [TARGET...]: silent when there is nothing to do.
build() {
  local folder=$1 targets=("${@:2}")
  local clash='the files of a folder are compiled as one, so their private names must differ'
  flock "$folder" cmake --build "$folder" --parallel "$jobs" --target "${targets[@]:-all}" \
    </dev/null 2>&1 | sed -uE -e '/Re-checking globbed directories|^ninja: no work to do/d' \
    -e "/error: (redefinition of|conflicting declaration)/a settle: $clash" >&2
  if ((PIPESTATUS[0] != 0)); then
    say "the build failed"
    exit 2
  fi
}
