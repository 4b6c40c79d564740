# For rattler-build. conda-forge has neither libcsv nor Chart.js 3, so two variables name them:
#   LIBCSV_SOURCE=folder/with/libcsv.c CHART_JS=path/to/chart.min.js rattler-build build -r conda
package:
  name: sumito
  version: 0.1.0

source:
  - path: ..
  - path: ${{ env.get("LIBCSV_SOURCE") }}
    target_directory: extras/libcsv
  - path: ${{ env.get("CHART_JS") }}
    target_directory: extras

build:
  number: 0
  skip: not linux
  script:
    - conda/configure.sh build extras/libcsv extras/chart.min.js -DSUMITO_BUILD_TESTS=OFF
    - cmake --build build --target sumito --parallel "$CPU_COUNT"
    - cmake --install build --component program

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
  host:
    - cereal
    - cli11
    - cpp-httplib
    - eigen 3.4.*
    - fmt
    - icu
    - libabseil
    - libboost-headers
    - libgrpc
    - libhwy
    - libprotobuf
    - libsqlite
    - nlohmann_json
    - openssl
    - spdlog >=1.15
    - zlib
    - zstd
  ignore_run_exports:
    # It is used as headers alone.
    by_name: [libhwy]

tests:
  - script:
      - sumito match material greedy --games 20 --nodes 100 --workers 1

about:
  summary: A self-play and tuning cluster for Ataxx and Abalone
  license: MIT AND LGPL-2.1-or-later
  license_file: [LICENSE, extras/libcsv/COPYING.LESSER]
