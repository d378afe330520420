"""Ids of sent messages"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("message", sa.Column("sent_as", sa.String(), nullable=True))
