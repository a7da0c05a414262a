#!/usr/bin/env bash
# Installs the last commit as a user would, first from a git URL and then from
# the module zip that Go made of it, and tries the command and a game on each ECS
# outside the checkout. Other modules come from the local module cache.
set -euo pipefail
cd "$(dirname "$0")/.."

module=$(go list -m)
version=v0.0.1
repository=$PWD
scratch=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT

git init --quiet --bare "$scratch/origin"
git -C "$scratch/origin" fetch --quiet --update-shallow "$repository" "HEAD:refs/tags/$version"
go list -deps ./cmd/thicket >/dev/null
go mod graph >/dev/null
others=file://$(go env GOMODCACHE)/cache/download
export GOFLAGS="-modcacherw -trimpath" GOSUMDB=off GOWORK=off GIT_ALLOW_PROTOCOL=file

try_serve() {
  thicket serve . >../serve.log &
  server=$!
  local url=
  for _ in $(seq 100); do
    url=$(grep -m 1 -o 'http://127\.0\.0\.1:[0-9]*' ../serve.log) && break
    sleep 0.2
  done
  local script
  script=$(curl --fail --silent --show-error --noproxy '*' "${url:?thicket serve printed no URL}/" | grep -m 1 -o '[^"]*\.js"')
  curl --fail --silent --show-error --noproxy '*' --output /dev/null "$url/$(echo "$script" | tr -d '"' | sed 's|^[./]*||')"
  kill "$server"
  wait "$server" || true
  server=
}

# try_game builds an example in a folder, and checks that it links only its own ECS.
try_game() {
  local folder=$1 example=$2 package=$3 ecs=$4
  mkdir "$folder"
  cd "$folder"
  for file in main.go wolf.bt.yaml; do
    git -C "$repository" show "HEAD:examples/$example/$file" >"$file"
  done
  thicket bake wolf.bt.yaml -o ai.btb
  go mod init example.com/game
  go get "$module/$package@$version"
  go build -o game .
  ./game | grep fleeing
  [ "$(go version -m game | grep -o 'mlange-42/[a-z]*')" = "mlange-42/$ecs" ]
}

try() {
  local home=$scratch/$1
  export GOMODCACHE=$home/modules GOBIN=$home/bin PATH=$home/bin:$PATH
  mkdir -p "$home/empty"

  cd "$home/empty"
  go install "$module/cmd/thicket@$version"
  thicket --version | grep -F "$version"
  thicket demo --duration 1s >/dev/null
  try_serve

  try_game "$home/arche" hello systems arche
  try_game "$home/ark" ark ark/systems ark
  echo "install-check: $1 works"
}

GOPROXY=$others GOPRIVATE=$module GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0=url.file://$scratch/origin.insteadOf GIT_CONFIG_VALUE_0=https://$module try git
GOPROXY=file://$scratch/git/modules/cache/download,$others GOPRIVATE= GONOPROXY=none try zip
