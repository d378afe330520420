"""Posts for ranking replies"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "post",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("source_id", sa.LargeBinary(), nullable=False),
        sa.Column("text", sa.LargeBinary(), nullable=False),
        sa.Column("arms", sa.JSON(), nullable=False),
        sa.Column("replies", sa.LargeBinary(), nullable=False),
        sa.Column("hide", sa.LargeBinary(), nullable=False),
        sa.Column("keep", sa.LargeBinary(), nullable=False),
        sa.Column("lines", sa.LargeBinary(), nullable=True),
        sa.Column("released_at", sa.DateTime(), nullable=True),
        sa.Column("released_by", sa.String(), nullable=True),
        sa.ForeignKeyConstraint(["id"], ["review_unit.id"], name=op.f("fk_post_id")),
        sa.ForeignKeyConstraint(["released_by"], ["account.id"], name=op.f("fk_post_released_by")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_post")),
    )
    with op.batch_alter_table("rating", schema=None) as batch_op:
        batch_op.add_column(sa.Column("reply", sa.Integer(), nullable=True))
