#!/usr/bin/env bash
# Installs the last commit as a user would, first from a git URL and then from
# the module zip that Go made of it, and tries the command, the README's program and
# a new game on each ECS outside the checkout. Other modules come from the local module cache.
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
go mod download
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

# try_hello follows the README's first program.
try_hello() {
  mkdir "$1"
  cd "$1"
  for file in main.go wolf.bt.yaml; do
    git -C "$repository" show "HEAD:examples/hello/$file" >"$file"
  done
  go mod init example.com/game
  go get -tool "$module/cmd/thicket@$version"
  go generate
  go run . | grep 'fleeing with 20'
}

# try_generate starts a game with plain functions as leaves, checks that it links only its
# own ECS and no parser, and then makes two mistakes in it.
try_generate() {
  local folder=$1 prefix=$2 ecs=$3 world=$4 spawn=$5
  mkdir -p "$folder/trees"
  cd "$folder"
  echo 'root: {sequence: [{check: Health.HP < 10}, {action: Rest}]}' >trees/wolf.bt.yaml
  cat >main.go <<GO
package main

import (
	"fmt"
	"time"

	"github.com/mlange-42/$ecs/ecs"
	bt "$module/${prefix}ecs"
	"$module/${prefix}systems"
)

//go:generate go tool thicket generate trees

type Health struct{ HP int }

//thicket:leaf gain=4
func Rest(h *Health, gain int) bt.Status {
	h.HP += gain
	fmt.Println("rested to", h.HP)
	return bt.Success
}

func main() {
	world := $world
	leaves := bt.NewLeaves(world)
	RegisterLeaves(leaves)
	ai := systems.NewBehaviorTree(leaves)
	if err := ai.AddAll(Trees()); err != nil {
		panic(err)
	}
	fmt.Println("compiled:", ai.Tree("wolf").Compiled())
	health, state := &Health{HP: 1}, new(ai.Tree("wolf").State())
	$spawn
	if err := ai.Update(time.Second); err != nil {
		panic(err)
	}
}
GO
  go mod init example.com/game
  go get -tool "$module/cmd/thicket@$version"
  go mod tidy
  go generate
  [ "$(go run .)" = $'compiled: true\nrested to 5' ]
  go tool thicket generate --check trees
  go build -o game .
  [ "$(go version -m game | awk '$1 == "dep" { print $2 }' | grep -vxF -e "$module" -e golang.org/x/sys)" = "github.com/mlange-42/$ecs" ]

  sed -i.old 's/gain=4/gain=5/' main.go
  (! go tool thicket generate --check trees 2>&1) | grep 'thicket_gen.go is stale'
  sed -i.old 's/gain int) bt.Status/gain int) error/' main.go
  (! go generate 2>&1) | grep '^main.go:[0-9]*:[0-9]*: Rest returns error'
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

  try_hello "$home/hello"
  try_generate "$home/arche-generated" "" arche 'new(ecs.NewWorld())' \
    'ecs.NewBuilderWith(world, ecs.Component{ID: ecs.ComponentID[Health](world), Comp: health},
      ecs.Component{ID: ecs.ComponentID[bt.BehaviorTreeState](world), Comp: state}).New()'
  try_generate "$home/ark-generated" ark/ ark 'ecs.NewWorld()' \
    'ecs.NewMap2[Health, bt.BehaviorTreeState](world).NewEntity(health, state)'
  echo "install-check: $1 works"
}

GOPROXY=$others GOPRIVATE=$module GIT_CONFIG_COUNT=1 \
  GIT_CONFIG_KEY_0=url.file://$scratch/origin.insteadOf GIT_CONFIG_VALUE_0=https://$module try git
GOPROXY=file://$scratch/git/modules/cache/download,$others GOPRIVATE= GONOPROXY=none try zip
