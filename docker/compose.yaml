name: memwalk

services:
  memwalk:
    build: {context: .., dockerfile: docker/Dockerfile, target: memwalk}
    command: [serve, --host, 0.0.0.0, --url, "http://127.0.0.1:8765", --url, "http://memwalk:8765"]
    environment:
      TZ: ${TZ:?set TZ to your time zone, such as Europe/London}
      MEMWALK_TOKEN: ${MEMWALK_TOKEN:-}
      MEMWALK_DB: ${MEMWALK_DB:-}
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    depends_on:
      postgres: {condition: service_healthy, required: false}
    ports: ["127.0.0.1:8765:8765"]
    volumes: ["memories:/data"]
    restart: unless-stopped

  rasa:
    profiles: [rasa]
    build: {context: .., dockerfile: docker/Dockerfile, target: rasa}
    depends_on:
      memwalk: {condition: service_healthy}
    ports: ["127.0.0.1:5005:5005"]
    restart: unless-stopped

  postgres:
    profiles: [postgres]
    image: pgvector/pgvector:pg17
    environment:
      POSTGRES_USER: memwalk
      # The image refuses to start without one.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    healthcheck:
      test: [CMD, pg_isready, --username, memwalk]
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

volumes:
  memories:
  postgres:
