"""Write the migration that brings the database up to store/tables.py: new_migration.py "What changed"."""

import re
import subprocess
import sys
from pathlib import Path

from alembic import command
from alembic.script import Script, ScriptDirectory
from sqlalchemy import create_engine

from study_protocol.store.database import migrations

# A migration names SQLAlchemy's own types only, so that it outlives changes to ours.
PLAIN_TYPES = {
    r"study_protocol\.store\.columns\.Encrypted\(\)": "sa.LargeBinary()",
    r"study_protocol\.store\.columns\.Utc\(\)": "sa.DateTime()",
    r"sqlmodel\.sql\.sqltypes\.AutoString\(\)": "sa.String()",
    r"sa\.Enum\(.*?length=24\)": "sa.String(24)",
    r" *# ###.*\n": "",
}


def main(message: str) -> None:
    with create_engine("sqlite://").begin() as connection:
        config = migrations(connection)
        command.upgrade(config, "head")
        number = len(list(ScriptDirectory.from_config(config).walk_revisions())) + 1
        script = command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")
    assert isinstance(script, Script)
    path = Path(script.path)
    text = path.read_text()
    for ours, plain in PLAIN_TYPES.items():
        text = re.sub(ours, plain, text)
    path.write_text(text)
    subprocess.run([sys.executable, "-m", "ruff", "format", path], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
