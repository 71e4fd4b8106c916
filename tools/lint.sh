#!/usr/bin/env bash
# Every static check. Run it from the package's root, with duase installed.
set -euo pipefail

mapfile -t sources < <(find src -name '*.cpp' ! -name 'RcppExports*' | sort)
mapfile -t headers < <(find src -name '*.h' | sort)
# Other people's headers count as the system's, so that only our own warnings are errors.
read -ra flags < <(Rscript -e '
  source("tools/setup.R")
  linked <- names(declared_packages(".", "LinkingTo"))
  folders <- c(R.home("include"), sapply(linked, function(p) system.file("include", package = p)))
  cat("-std=c++17 -Isrc -DNDEBUG -DRCPP_NO_MODULES")
  cat("", paste0("-isystem", folders[nzchar(folders)]), "\n")')
each_source() { printf '%s\n' "${sources[@]}" | xargs -P "$(nproc)" -I{} "$@"; }

echo "lintr"
Rscript -e '
  # Tests and benchmarks call testthat and their shared helpers.
  suppressMessages({ library(testthat); library(duase) })
  helpers <- attach(NULL, name = "helpers")
  shared <- file.path("inst/bench", c("timing.R", "peers.R", "workloads.R", "daily-designs.R"))
  for (file in c(Sys.glob("tests/testthat/helper-*.R"), shared)) sys.source(file, helpers)
  found <- c(lintr::lint_package(), lintr::lint_dir("tools"))
  for (lint in found) print(lint)
  quit(status = as.integer(length(found) > 0))'

echo "one definition of each name in R"
# The tests see all of these at once, and R silently keeps whichever it loads last.
shared=(R/*.R tests/testthat/helper-*.R inst/bench/*designs.R inst/bench/coverage.R)
if grep -ho '^[a-zA-Z_.0-9]* <- ' "${shared[@]}" | sort | uniq -d | grep .; then exit 1; fi

echo "clang-format"
clang-format --dry-run --Werror "${sources[@]}" "${headers[@]}"

echo "generated files"
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r DESCRIPTION NAMESPACE R man src tools "$copy"
(cd "$copy" && Rscript tools/generate.R >log 2>&1) || { cat "$copy/log"; exit 1; }
for part in NAMESPACE R man src; do
  diff -r "$part" "$copy/$part" || { echo "Run Rscript tools/generate.R"; exit 1; }
done

echo "g++ with warnings as errors"
# Fat objects are also compiled in full, which some warnings need.
mkdir "$copy/objects"
(cd "$copy/objects" && mkdir -p "${sources[@]%/*}")
each_source g++ "${flags[@]}" -O2 -fPIC -flto -ffat-lto-objects -Wall -Wextra -Wpedantic -Werror \
  -c {} -o "$copy/objects/{}.o"

echo "one definition of each type"
objects=("${sources[@]/#/$copy/objects/}")
g++ -shared -O0 -flto=auto -Werror=odr -Werror=lto-type-mismatch "${objects[@]/%/.o}" -o "$copy/duase.so"

echo "clang-tidy, with clang's warnings as errors"
each_source clang-tidy --quiet {} -- "${flags[@]}" -Wall -Wextra -Wpedantic -Werror 2>&1 |
  { grep -v 'warnings\? generated' || true; }
