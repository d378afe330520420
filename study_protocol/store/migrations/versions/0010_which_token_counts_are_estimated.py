"""Which token counts are estimated"""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("model_call", sa.Column("tokens_estimated", sa.Boolean(), server_default=sa.false(), nullable=False))
