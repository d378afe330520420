"""Private instances of PostgreSQL and nginx on loopback, in temporary folders, for tests and benchmarks."""

import itertools
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import psycopg

SITE = Path(__file__).parents[1] / "deploy/nginx.conf"
_SECONDS_TO_START = 60


class Postgres:
    """It keeps its port and its data when it is stopped and started. Without `fsync` it is unfit for timing."""

    def __init__(self, *, fsync: bool = True) -> None:
        self._options = ["-k", "", "-c", f"fsync={fsync}"]
        self._port, self._numbers = free_port(), itertools.count()
        self._programs = find_program("initdb").parent

    def __enter__(self) -> Self:
        self._scratch = TemporaryDirectory(prefix="postgres-")
        self._folder, self._as = Path(self._scratch.name), dict[str, Any](cwd=self._scratch.name)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
            self._as |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = "--username=lab", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"
        subprocess.run([self._programs / "initdb", "data", *options], check=True, stdout=subprocess.DEVNULL, **self._as)
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        self._scratch.cleanup()

    def start(self) -> None:
        command = [str(self._programs / "postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self._port)]
        with (log := self._folder / "log").open("a") as file:
            self._process = subprocess.Popen(command + self._options, stdout=file, stderr=file, **self._as)
        wait_for(self._process, lambda: psycopg.connect(self._url("postgres")).close(), log)

    def stop(self, *, crash: bool = False) -> None:
        """After a crash it has to recover from its log."""
        self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self._process.wait()

    def new_database(self) -> str:
        """The URL of an empty one."""
        name = f"study{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, name: str) -> str:
        return f"postgresql://lab@127.0.0.1:{self._port}/{name}"


@contextmanager
def postgres() -> Iterator[str]:
    """The URL of an empty database."""
    with Postgres() as server:
        yield server.new_database()


@contextmanager
def nginx(ports: Sequence[int]) -> Iterator[str]:
    """The address of deploy/nginx.conf, without HTTPS, in front of the servers on these ports."""
    program, port = find_program("nginx"), free_port()
    with TemporaryDirectory(prefix="nginx-") as name:
        (folder := Path(name)).chmod(0o755)  # root's workers run as nobody
        scratch = "".join(f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(
            "daemon off; pid pid; worker_rlimit_nofile 8192; events { worker_connections 8192; }\n"
            f"http {{ access_log off; {scratch}\n{_site(ports, port)}\n}}"
        )
        process = subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", log := folder / "log"])
        try:
            wait_for(process, lambda: socket.create_connection(("127.0.0.1", port)).close(), log)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.terminate()
            process.wait()


def _site(ports: Sequence[int], port: int) -> str:
    """Only addresses and certificates are changed, so that the routing which is tested is the documented one."""
    site = re.sub(r"(?m)^\s*#.*", "", SITE.read_text())
    site = re.sub(r"(?m)^\s*(ssl_\w+|error_log|access_log|listen \[::\]\S*)\s.*", "", site)
    site = re.sub(
        r"(?:\s*server 127\.0\.0\.1:\d+(.*?);.*)+",
        lambda found: "".join(f"\nserver 127.0.0.1:{each}{found[1]};" for each in ports),
        site,
    )
    return re.sub(r"listen ([^;]*);", lambda on: f"listen 127.0.0.1:{port if 'ssl' in on[1] else free_port()};", site)


def find_program(name: str) -> Path:
    """Debian keeps both off an ordinary user's path."""
    places = [os.environ["PATH"], "/usr/sbin", *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1])]
    if found := shutil.which(name, path=os.pathsep.join(places)):
        return Path(found).resolve()
    raise FileNotFoundError(f"{name} is not installed. On Debian, run scripts/install_servers.sh.")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for(process: subprocess.Popen[bytes], connect: Callable[[], None], log: Path) -> None:
    deadline = time.monotonic() + _SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, psycopg.OperationalError):
            return connect()
        time.sleep(0.05)
    process.terminate()
    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
