# Two replicas behind nginx, on PostgreSQL, Redis and an S3 server. docs/install.md says
# what goes in build/.env.
name: skep

x-replica: &replica
  build:
    context: ..
    dockerfile: build/Dockerfile
  init: true
  restart: unless-stopped
  environment:
    SKEP_PUBLIC_URL: ${SKEP_PUBLIC_URL:?set it to the address that members use}
    SKEP_RELAY_KEY: ${SKEP_RELAY_KEY:?set it to the secret key that the replicas share}
    SKEP_DATABASE: postgres://skep:${POSTGRES_PASSWORD:?set it to random letters and digits}@postgres/skep?sslmode=disable
    SKEP_REDIS: redis://redis:6379
    SKEP_S3: http://s3:8333/skep
    SKEP_S3_ACCESS_KEY: skep
    SKEP_S3_SECRET_KEY: ${S3_SECRET_KEY:?set it to random letters and digits}
    SKEP_GIT_DIR: /git
    SKEP_TRUSTED_PROXIES: &subnet 172.29.80.0/24
    SKEP_LOG_FORMAT: json
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
    bucket: { condition: service_completed_successfully }

services:
  nginx:
    image: nginx:1.28-alpine
    restart: unless-stopped
    # Whatever ends TLS on this computer connects here.
    ports: ["127.0.0.1:3000:3000"]
    volumes: ["./nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    # nginx looks the replicas' addresses up once, at its start.
    depends_on:
      skep1: { condition: service_healthy, restart: true }
      skep2: { condition: service_healthy, restart: true }

  skep1:
    <<: *replica
    volumes: ["skep1:/data", "git:/git"]

  skep2:
    <<: *replica
    volumes: ["skep2:/data", "git:/git"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: skep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to random letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: the server that sets up a new database listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=skep]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  s3:
    image: &seaweedfs chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: [server, -dir=/data, -ip=s3, -ip.bind=0.0.0.0, -s3, -master.telemetry=false, -master.volumeSizeLimitMB=1024, -volume.max=0]
    environment:
      AWS_ACCESS_KEY_ID: skep
      AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it to random letters and digits}
    volumes: ["s3:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 60s

  # Skep makes no bucket itself.
  bucket:
    image: *seaweedfs
    entrypoint: [sh, -c]
    command: ["echo s3.bucket.list | weed shell -master s3:9333 | grep -qw skep || echo s3.bucket.create -name skep | weed shell -master s3:9333"]
    depends_on:
      s3: { condition: service_healthy }

networks:
  default:
    ipam:
      config: [subnet: *subnet]

volumes:
  git:
  postgres:
  s3:
  skep1:
  skep2:
