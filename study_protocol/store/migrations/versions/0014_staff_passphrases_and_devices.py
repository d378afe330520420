"""Staff passphrases and devices, and who was turned away"""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("participant", sa.Column("turned_away", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.create_table(
        "device",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("account_id", sa.String(), nullable=False),
        sa.Column("signed_in_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["account.id"], name=op.f("fk_device_account_id")),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_device")),
    )
    with op.batch_alter_table("device", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_device_account_id"), ["account_id"], unique=False)

    op.create_table(
        "passphrase",
        sa.Column("account_id", sa.String(), nullable=False),
        sa.Column("hashed", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["account.id"], name=op.f("fk_passphrase_account_id")),
        sa.PrimaryKeyConstraint("account_id", name=op.f("pk_passphrase")),
    )
