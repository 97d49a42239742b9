"""A private Redis or Valkey, for several workers on one machine."""

import shutil
import subprocess
from typing import Any
from urllib.parse import quote

from ops.launcher.daemon import Daemon
from ops.launcher.errors import LaunchError


def find_redis() -> str | None:
    return shutil.which("valkey-server") or shutil.which("redis-server")


class Redis(Daemon):
    name = "Redis"

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self.sockets))}/redis"

    def answers(self) -> bool:
        import redis  # It takes a tenth of a second, and a site with one worker has no Redis.

        try:
            with redis.Redis.from_url(self.url, socket_timeout=5) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    def spawn(self, alive: int, **options: Any) -> subprocess.Popen[bytes]:
        program = find_redis()
        if program is None:
            raise LaunchError(
                "Several workers need Redis or Valkey to hear each other: "
                "install one, set REDIS_URL, or run one worker."
            )
        # It holds only messages, caches and rate limits, so nothing is saved.
        command = [program, "--port", "0", "--unixsocket", str(self.sockets / "redis")]
        command += ["--save", "", "--dir", str(self.state), "--loglevel", "warning"]
        # Relative to --dir, so that after a move it deletes no other site's file as it stops.
        command += ["--pidfile", self.pid_file.name]
        command += ["--maxmemory", "256mb", "--maxmemory-policy", "allkeys-lru"]
        return subprocess.Popen(command, pass_fds=[alive], **options)
