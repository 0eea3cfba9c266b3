# Added to compose.yaml, this keeps the battles in PostgreSQL. See docs/deploying.md.

services:
  fogline:
    environment:
      FOGLINE_DB: postgresql://fogline@postgres/fogline
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put a password for the database in deploy/.env}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    # Without these, a statement that fails would be logged with its values, which may be tokens.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: fogline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=fogline]
      interval: 5s
      retries: 12

volumes:
  postgres:
