# Put DOMAIN and POSTGRES_PASSWORD (letters and digits) in deploy/.env, then: docker compose up -d
# The site's other settings go in the same file. This needs Compose 2.24 or later.
name: beaconfield

services:
  site:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: ["--host", "0.0.0.0", "--workers", "${WORKERS:-2}"]
    env_file: [{ path: .env, required: false }]
    environment:
      # A value here outranks .env: these tie the site to the other services and to its volume.
      BEACONFIELD_DATA: /data
      BEACONFIELD_URL: https://${DOMAIN:?set DOMAIN in deploy/.env}
      # Only Caddy shares this network with the site, and the site publishes no port.
      BEACONFIELD_TRUSTED_PROXIES: 172.29.71.0/28
      DATABASE_URL: postgres://beaconfield:${POSTGRES_PASSWORD}@postgres/beaconfield
      REDIS_URL: redis://valkey:6379/0
      # These may also come from the shell.
      BEACONFIELD_METRICS_TOKEN:
      BEACONFIELD_SMTP_URL:
      BEACONFIELD_TIME_ZONE:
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
    # Without it, Docker relays IPv6 visitors over IPv4, and Caddy sees one address for them all.
    # The site listens on IPv4 alone, so Caddy reaches it from the trusted subnet.
    enable_ipv6: ${IPV6:-true}
    ipam:
      config: [{ subnet: 172.29.71.0/28 }, { subnet: "fd6b:3c1e:9a47::/64" }]
  storage:
    internal: true

volumes:
  caddy:
  postgres:
  site:
