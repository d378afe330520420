"""Counselor versions and played pilots"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("participant", sa.Column("played_by", sa.String(), nullable=True))
    op.add_column("visit", sa.Column("counselor_versions", sa.JSON(), nullable=False, server_default="[]"))
    # Imported visits and the demo's examples have no protocol version, since no counselor here held them.
    op.execute(
        """
        UPDATE visit SET counselor_versions = '["1"]'
        WHERE protocol_version IS NOT NULL
        AND id IN (SELECT visit_id FROM message WHERE role = 'counselor' AND safety_state IS NULL)
        """
    )
