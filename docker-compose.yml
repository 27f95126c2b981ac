# Postgres, a migration step and two replicas. There are no default secrets, so make your own first:
#
#   printf 'POSTGRES_PASSWORD=%s\nTICKETQ_ADMIN_KEY=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) >> .env
#   docker compose up --build

x-database: &database
  DATABASE_URL: postgres://ticketq@postgres/ticketq
  # Outside the URL, where it would need escaping.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env, as the top of docker-compose.yml shows}

x-replica: &replica
  build: .
  command: [serve, --no-migrate]
  environment:
    <<: *database
    TICKETQ_ADMIN_KEY: ${TICKETQ_ADMIN_KEY:?set it in .env, as the top of docker-compose.yml shows}
  depends_on:
    migrate:
      condition: service_completed_successfully
  restart: unless-stopped
  # A replica gives itself 20 seconds to stop.
  stop_grace_period: 25s

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: ticketq
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the temporary server of the first start answers on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=ticketq]
      interval: 2s
      retries: 30
    restart: unless-stopped

  migrate:
    build: .
    command: [migrate]
    environment: *database
    healthcheck:
      disable: true
    depends_on:
      postgres:
        condition: service_healthy

  replica-1:
    <<: *replica
    ports: ["127.0.0.1:8080:4000"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8081:4000"]

volumes:
  postgres:
