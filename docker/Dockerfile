# From the repository's root:  docker build -f docker/Dockerfile -t sumito .
# The base must be Debian 12, or have the same packages.
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY scripts/packages scripts/
RUN scripts/packages build
COPY . .
RUN cmake -S . -B build -G Ninja -DCMAKE_UNITY_BUILD=ON -DSUMITO_BUILD_TESTS=OFF \
 && CCACHE_DISABLE=1 cmake --build build --target sumito --parallel "$(nproc)" \
 && strip build/sumito
# The packages of the libraries that the program loads.
RUN ldd build/sumito | awk '$2 == "=>" { sub(".*/", "*/", $3); print $3 }' \
  | xargs dpkg-query --search | cut -d: -f1 | sort -u > build/runtime-packages

FROM ${BASE}
COPY --from=build /source/build/runtime-packages /usr/local/share/sumito/
RUN apt-get update -q \
 && DEBIAN_FRONTEND=noninteractive xargs -a /usr/local/share/sumito/runtime-packages \
      apt-get install -qy --no-install-recommends bubblewrap \
 && apt-get clean \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --create-home sumito \
 && install -d -o sumito -g sumito -m 700 /data /join
COPY --from=build /source/build/sumito /usr/local/bin/
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /home/sumito
ENV HOME=/home/sumito SUMITO_DATA=/data/sumito
EXPOSE 7600 7601
ENTRYPOINT ["sumito"]
CMD ["--help"]
