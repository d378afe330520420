"""The installed counsel-lab command."""

import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("counsel-lab")
