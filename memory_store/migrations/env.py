"""Alembic's entry point. Migrations run inside the transaction that opened the store."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
