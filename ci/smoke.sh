#!/usr/bin/env bash
# Installs the packed tarball in a new project, and takes that to a regression. Arguments go to each measuring command.
set -euo pipefail
app=$(mktemp -d)
trap 'cd / && rm -rf "$app"' EXIT
export FRAMEGATE_CACHE_DIR="$app/node_modules/.cache/framegate"

cd "$(dirname "$0")/.."
npm pack --silent --pack-destination "$app"
cd "$app"
git init --quiet
echo '{ "private": true }' > package.json
npm install --save-dev --no-audit --no-fund ./framegate-*.tgz
npx framegate doctor "$@"
npx framegate init
npx framegate run --counts-only --update "$@"
git add --all
git -c user.name=Smoke -c user.email=smoke@example.com commit --quiet --message Start
npx framegate run --counts-only "$@"

sed -i.before 's/POINTS, 0, 1/POINTS, 0, 2/' scenarios/first.scenario.ts
status=0
npx framegate run --counts-only "$@" || status=$?
test "$status" = 1
git checkout --quiet scenarios
npx framegate compare --base HEAD --counts-only "$@"
