#!/usr/bin/env bash
# Configures a build against the conda environment in $PREFIX, for the recipe and scripts/test-conda:
#   configure.sh BUILD_FOLDER LIBCSV_SOURCE CHART_JS [CMAKE_OPTION...]
set -euo pipefail
build=$(realpath -m "$1") libcsv=$(realpath "$2") chart=$(realpath "$3")
shift 3

mkdir -p "$build/libcsv"
cp -p "$libcsv/csv.h" "$build/libcsv"
"$CC" -O2 -fPIC -c "$libcsv/libcsv.c" -o "$build/libcsv/libcsv.o"
"$AR" rcs "$build/libcsv/libcsv.a" "$build/libcsv/libcsv.o"

cmake -S "$(dirname "$0")/.." -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_BUILD_TYPE="${CMAKE_BUILD_TYPE:-Release}" \
  -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_PREFIX_PATH="$PREFIX" \
  -DCSV_INCLUDE_DIR="$build/libcsv" -DCSV_LIBRARY="$build/libcsv/libcsv.a" \
  -DSUMITO_CHART_JS="$chart" -DSUMITO_STATIC_RPC=OFF "$@"
