# Troth and its PostgreSQL. It needs a .env file beside it; docs/operating.md says how to make one.
name: troth

services:
  troth:
    build: ..
    env_file: .env
    environment:
      TROTH_DATABASE_URL: postgresql://troth@postgres/troth
      PGPASSWORD: ${POSTGRES_PASSWORD:?put one in deploy/.env}
      TROTH_TIMEZONE: ${TROTH_TIMEZONE:?put yours in deploy/.env, as a container's is UTC}
    ports:
      - 127.0.0.1:8737:8737
    networks: [default, database]
    volumes:
      - home:/var/lib/troth # the master key, saved settings, skills and downloaded models
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 20s # Troth takes up to 8 seconds to finish what is in hand
    init: true
    read_only: true
    tmpfs:
      - /tmp:exec,mode=1777 # a skill's program runs from a copy there
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    ulimits:
      core: 0
    logging: &rotated
      driver: local

  postgres:
    image: postgres:15-bookworm
    user: postgres
    environment:
      POSTGRES_USER: troth
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put one in deploy/.env}
    networks: [database]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the server that makes the database at the first start listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=troth]
      interval: 5s
      retries: 12
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    logging: *rotated

networks:
  database:
    internal: true

volumes:
  home:
  database:
