"""Confirmed addresses"""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("reminder_plan", sa.Column("confirmed", sa.Boolean(), server_default=sa.false(), nullable=False))
