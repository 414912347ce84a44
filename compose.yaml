# Sluice with PostgreSQL. Put AUTH_SECRET and POSTGRES_PASSWORD into .env first: `openssl rand -hex 32` makes each.
# Any other setting in .env reaches Sluice too.
services:
  sluice:
    build: .
    restart: unless-stopped
    stop_grace_period: 30s
    ports: ["127.0.0.1:3000:3000"]
    env_file: .env
    environment:
      # The port mapping and the volume depend on these three, so .env must not change them.
      HOST: 0.0.0.0
      PORT: 3000
      DATA_DIR: /data
      AUTH_SECRET: ${AUTH_SECRET:?Set AUTH_SECRET in .env}
      DATABASE_URL: postgres://sluice:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database/sluice
    volumes: ["sluice:/data"]
    depends_on:
      database: { condition: service_healthy }

  database:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=sluice"]
      interval: 2s
      retries: 30

volumes:
  sluice:
  database:
