# Put DOMAIN and POSTGRES_PASSWORD (letters and digits) in deploy/.env, then: docker compose up -d
name: beaconfield

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: ["--host", "0.0.0.0", "--workers", "${WORKERS:-2}"]
    environment:
      BEACONFIELD_URL: https://${DOMAIN:?set DOMAIN in deploy/.env}
      # Only Caddy shares this network with the site, and the site publishes no port.
      BEACONFIELD_TRUSTED_PROXIES: 172.29.71.0/28
      BEACONFIELD_METRICS_TOKEN:
      BEACONFIELD_SMTP_URL:
      BEACONFIELD_TIME_ZONE:
      DATABASE_URL: postgres://beaconfield:${POSTGRES_PASSWORD}@postgres/beaconfield
      REDIS_URL: redis://valkey:6379/0
    volumes: ["site:/data"]
    networks: [proxy, storage]
    depends_on:
      postgres: { condition: service_healthy }
      valkey: { condition: service_started }
    init: true
    stop_grace_period: 40s
    restart: unless-stopped

  postgres:
    image: postgres:17
    command: ["postgres", "-c", "max_connections=200"]
    environment:
      POSTGRES_USER: beaconfield
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [storage]
    healthcheck:
      # Over TCP, which the image's temporary set-up server does not answer.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "beaconfield"]
      interval: 2s
      retries: 60
    restart: unless-stopped

  valkey:
    image: valkey/valkey:8
    command: ["valkey-server", "--save", "", "--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"]
    networks: [storage]
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: site:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    networks: [proxy]
    restart: unless-stopped

networks:
  proxy:
    ipam:
      config: [{ subnet: 172.29.71.0/28 }]
  storage:
    internal: true

volumes:
  caddy:
  postgres:
  site:
