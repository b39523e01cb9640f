# docker compose up -d         Redis, a worker and Flower; needs ANTHROPIC_API_KEY, REDIS_PASSWORD and
#                              FLOWER_BASIC_AUTH in .env
# docker compose up -d demo    The three examples through the stand-in; needs nothing
name: reviewchain

x-redis: &redis
  image: redis:7-alpine
  healthcheck:
    # It answers LOADING, and redis-cli exits 0, until it has read its log.
    test: redis-cli ping | grep PONG
    interval: 5s
    retries: 24

x-app: &app
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-worker: &worker
  <<: *app
  command: celery --quiet -A reviewchain.worker.app worker --concurrency=8
  # Longer than the longest call and its hard limit, so that stopping wastes no reply.
  stop_grace_period: 10m
  healthcheck:
    test: celery -A reviewchain.worker.app inspect ping --timeout 10 --destination celery@$$HOSTNAME
    interval: 60s
    timeout: 30s
    start_period: 30s

x-flower: &flower
  <<: *app
  # Without a login, Flower refuses this address and says why.
  command: celery -A reviewchain.worker.app flower --address=0.0.0.0 --port=5555
  healthcheck:
    test: python -c "import urllib.request as r; r.urlopen('http://127.0.0.1:5555/healthcheck')"
    interval: 10s
    start_period: 30s

x-demo: &demo
  profiles: [demo]
  networks: [demo]

services:
  redis:
    <<: *redis
    # On Linux every user of the machine can reach a container's address. With no password, Redis stops here.
    command: redis-server --appendonly yes --maxmemory-policy noeviction --requirepass ${REDIS_PASSWORD:-}
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    restart: unless-stopped
    volumes: ["redis-data:/data"]

  worker:
    <<: *worker
    restart: unless-stopped
    env_file:
      - {path: .env, required: false}
    environment:
      REDIS_URL: redis://:${REDIS_PASSWORD:-}@redis:6379/0
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    depends_on:
      redis: {condition: service_healthy}

  flower:
    <<: *flower
    restart: unless-stopped
    environment:
      REDIS_URL: redis://:${REDIS_PASSWORD:-}@redis:6379/0
      REVIEWCHAIN_BROKER_URL: ${REVIEWCHAIN_BROKER_URL:-}
      FLOWER_BASIC_AUTH: ${FLOWER_BASIC_AUTH:-}
    # The login is sent in clear, so reach it through a tunnel or a TLS proxy.
    ports: ["127.0.0.1:${FLOWER_PORT:-5555}:5555"]
    depends_on:
      redis: {condition: service_healthy}

  # The demo has its own Redis and network, and takes nothing from .env: it sees no real key or review.
  demo-redis:
    <<: [*redis, *demo]
    command: redis-server --appendonly yes --maxmemory-policy noeviction --requirepass demo
    environment:
      REDISCLI_AUTH: demo

  stand-in:
    <<: [*app, *demo]
    command: reviewchain stand-in --host 0.0.0.0 --port 8765
    healthcheck:
      test: python -c "import socket; socket.create_connection(('127.0.0.1', 8765))"
      interval: 5s
      start_period: 30s

  demo-worker:
    <<: [*worker, *demo]
    environment:
      REDIS_URL: redis://:demo@demo-redis:6379/0
      ANTHROPIC_BASE_URL: http://stand-in:8765
      ANTHROPIC_API_KEY: stand-in-dummy-key
    depends_on:
      demo-redis: {condition: service_healthy}
      stand-in: {condition: service_healthy}

  demo-flower:
    <<: [*flower, *demo]
    environment:
      REDIS_URL: redis://:demo@demo-redis:6379/0
      FLOWER_BASIC_AUTH: demo:demo
    ports: ["127.0.0.1:5556:5555"]
    depends_on:
      demo-redis: {condition: service_healthy}

  demo:
    <<: [*app, *demo]
    command: >-
      reviewchain submit --wait
      examples/reviews/red.json examples/reviews/amber.json examples/reviews/green.json
    environment:
      REDIS_URL: redis://:demo@demo-redis:6379/0
    depends_on:
      demo-worker: {condition: service_started}
      demo-flower: {condition: service_healthy}

networks:
  demo:

volumes:
  redis-data:
