# Matchdesk on PostgreSQL and Redis. docs/operating.md explains the variables in .env.
name: matchdesk

x-matchdesk: &matchdesk
  build: .
  init: true
  restart: unless-stopped
  env_file: [{path: .env, required: false}]
  environment:
    DATABASE_URL: postgres://matchdesk@postgres/matchdesk
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis/0
    MATCHDESK_LOG_LEVEL: ${MATCHDESK_LOG_LEVEL:-INFO}
  volumes:
    - data:/data
    - models:/models

x-background: &background
  <<: *matchdesk
  depends_on:
    web: {condition: service_healthy} # it has migrated by then
  healthcheck:
    test: [CMD, matchdesk, alive]
    interval: 30s
    start_period: 60s

services:
  web:
    <<: *matchdesk
    command: [matchdesk, web, --host, 0.0.0.0, --port, "8000"]
    ports: ["${MATCHDESK_BIND:-127.0.0.1:8000}:8000"]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 5m

  quick:
    <<: *background
    command: [matchdesk, worker, quick, long]
    cpu_shares: 128 # the web server has 1024, and niceness counts only within a container

  gpu:
    <<: *background
    command: [matchdesk, worker, gpu, training]
    cpu_shares: 64

  # In place of `gpu`: docker compose --profile nvidia up -d --scale gpu=0
  gpu-nvidia:
    <<: *background
    profiles: [nvidia]
    build:
      context: .
      args: {TORCH_INDEX: "https://pypi.org/simple"}
    command: [matchdesk, worker, gpu, training]
    cpu_shares: 64
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  sweeper:
    <<: *background
    command: [matchdesk, sweeper]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 1gb
    # By default its log would quote the rows of a failed statement.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: matchdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, matchdesk]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only job numbers, which the sweeper sends again, so it saves nothing.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  models:
  postgres:
