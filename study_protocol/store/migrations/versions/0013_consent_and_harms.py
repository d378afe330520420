"""Optional clauses, adverse events and worsening"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "adverse_event",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("participant_id", sa.String(), nullable=False),
        sa.Column("began_on", sa.Date(), nullable=False),
        sa.Column("seriousness", sa.String(24), nullable=False),
        sa.Column("relatedness", sa.String(24), nullable=False),
        sa.Column("expected", sa.Boolean(), nullable=True),
        sa.Column("description", sa.LargeBinary(), nullable=True),
        sa.Column("struck_out", sa.Boolean(), nullable=False),
        sa.Column("why_corrected", sa.LargeBinary(), nullable=True),
        sa.Column("author_id", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["author_id"], ["account.id"], name=op.f("fk_adverse_event_author_id")),
        sa.ForeignKeyConstraint(["participant_id"], ["participant.id"], name=op.f("fk_adverse_event_participant_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_adverse_event")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("adverse_event", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_adverse_event_participant_id"), ["participant_id"], unique=False)

    op.create_table(
        "consent_choice",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("participant_id", sa.String(), nullable=False),
        sa.Column("clause", sa.String(), nullable=False),
        sa.Column("agreed", sa.Boolean(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["participant_id"], ["participant.id"], name=op.f("fk_consent_choice_participant_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_consent_choice")),
        sqlite_autoincrement=True,
    )
    with op.batch_alter_table("consent_choice", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_consent_choice_participant_id"), ["participant_id"], unique=False)

    with op.batch_alter_table("consent", schema=None) as batch_op:
        batch_op.add_column(sa.Column("hosts", sa.JSON(none_as_null=True), nullable=True))

    with op.batch_alter_table("safety_event", schema=None) as batch_op:
        batch_op.add_column(sa.Column("scale", sa.String(), nullable=True))
        batch_op.add_column(sa.Column("baseline", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("score", sa.Float(), nullable=True))
        batch_op.add_column(sa.Column("adverse_event", sa.Integer(), nullable=True))
