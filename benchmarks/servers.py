"""Database servers of one's own, on loopback, for the tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from signal import SIGINT, SIGTERM

import sqlalchemy

PASSWORD = "s3cret/p@ss word"


class Server:
    """A server with its files in a temporary folder, and a user `clinic` with `PASSWORD`."""

    def __enter__(self):
        self.folder, self.process = Path(tempfile.mkdtemp(prefix="riskward-")), None
        # Neither server runs as root.
        self.owner = self.system_user if os.geteuid() == 0 else None
        if self.owner:
            shutil.chown(self.folder, self.owner)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.databases = 0
        try:
            assert self.launch(*self.installation()).wait() == 0, self.log()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def launch(self, *command):
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                command, user=self.owner, cwd=self.folder, stdout=log, stderr=log
            )

    def log(self):
        return (self.folder / "log").read_text()

    def start(self):
        self.process = self.launch(*self.command())
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(sqlalchemy.exc.OperationalError), self.engine(self.first).connect():
                return
            time.sleep(0.1)
        raise RuntimeError(self.log())

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def url(self, database):
        """Return a database's URL as riskward takes it, without the password."""
        return f"{self.scheme}://clinic@127.0.0.1:{self.port}/{database}"

    def engine(self, database):
        url = sqlalchemy.make_url(self.url(database))
        url = url.set(drivername=f"{self.scheme}+{self.driver}", password=PASSWORD)
        return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)

    def new_database(self):
        self.databases += 1
        with self.engine(self.first).connect() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT")
            connection.exec_driver_sql(f"create database lab{self.databases}")
        return f"lab{self.databases}"


class PostgreSQL(Server):
    scheme, driver, system_user, first = "postgresql", "psycopg", "postgres", "postgres"
    stop_signal = SIGINT
    program = shutil.which("initdb") or next(Path("/usr/lib/postgresql").glob("*/bin/initdb"), None)

    def installation(self):
        (self.folder / "password").write_text(PASSWORD)
        login = ("-U", "clinic", "--pwfile=password", "--auth=scram-sha-256")
        return self.program, "-D", "data", "--no-sync", "--no-locale", "-E", "UTF8", *login

    def command(self):
        address = ("-h", "127.0.0.1", "-p", str(self.port), "-k", "")
        # A zone and a style of dates that are nobody's default, so that neither is relied on.
        unusual = ("-c", "timezone=America/Denver", "-c", "datestyle=SQL,DMY")
        return Path(self.program).with_name("postgres"), "-D", "data", "-F", *address, *unusual


class MariaDB(Server):
    scheme, driver, system_user, first = "mysql", "pymysql", "mysql", "mysql"
    stop_signal = SIGTERM
    program = shutil.which("mariadbd") or shutil.which("mariadbd", path="/usr/sbin")

    def files(self):
        return "--no-defaults", f"--datadir={self.folder}/data", "--innodb-log-file-size=16M"

    def installation(self):
        (self.folder / "users.sql").write_text(
            f"grant all on *.* to clinic@'127.0.0.1' identified by '{PASSWORD}';\n"
        )
        return "mariadb-install-db", *self.files(), "--skip-test-db"

    def command(self):
        return (
            self.program,
            *self.files(),
            *("--bind-address=127.0.0.1", f"--port={self.port}", "--skip-name-resolve"),
            *(f"--socket={self.folder}/socket", f"--init-file={self.folder}/users.sql"),
            *("--default-time-zone=-07:00", "--innodb-flush-log-at-trx-commit=2"),
        )
