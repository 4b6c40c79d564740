# A coordinator and any number of workers on one machine:
#   docker compose -f docker/compose.yaml up --build --detach --scale worker=4
name: sumito

x-sumito: &sumito
  image: sumito
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  # Writes the workers' join file, the first time.
  token:
    <<: *sumito
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        BASE: ${SUMITO_BASE:-debian:12-slim}
    entrypoint: [sh, -c]
    command:
      - >-
        test -s /join/worker.join ||
        sumito token create --role worker --name compose --address coordinator:7600
        --out /join/worker.join
    volumes: ["data:/data", "join:/join"]

  coordinator:
    <<: *sumito
    command: [coordinator, --listen, "0.0.0.0:7600", --http, "0.0.0.0:7601", --log-format, json]
    depends_on:
      token: {condition: service_completed_successfully}
    # Remove 127.0.0.1 to let other machines in.
    ports: ["127.0.0.1:7600:7600", "127.0.0.1:7601:7601"]
    volumes: ["data:/data"]
    tmpfs: [/tmp]
    healthcheck:
      test: [CMD, sumito, workers, --join, /data/sumito/coordinator.join]
      interval: 10s
      start_period: 30s
    restart: unless-stopped

  # A worker never mounts the data volume: an uploaded engine could read the owner's token there.
  worker:
    <<: *sumito
    # Docker allows no user namespaces, which Sumito's own sandbox needs. The cache is in memory.
    command: [worker, --join, /join/worker.join, --allow-external, --no-sandbox,
              --cache-limit, "1024", --log-format, json]
    depends_on:
      coordinator: {condition: service_healthy}
    volumes: ["join:/join:ro"]
    tmpfs: [/tmp, "/home/sumito:exec,uid=10001,gid=10001,mode=0700"]
    deploy:
      replicas: 2
      resources:
        limits: {cpus: "${SUMITO_WORKER_CPUS:-1}", pids: 1024}
    stop_grace_period: 60s
    restart: on-failure

volumes:
  data:
  join:
