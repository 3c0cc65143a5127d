"""The address at which people reach the web page, and which requests really came by it."""

from yarl import URL

from core.outside.addresses import is_loopback

LOGIN = "/login"


class Front:
    def __init__(self, address: str) -> None:
        self._url = URL(address)
        self.prefix = self._url.raw_path.rstrip("/")
        self.is_secure = self._url.scheme == "https"
        self.is_local = is_loopback(self._url.host)

    def link(self, secret: str, then: str) -> str:
        return str((self._url / LOGIN[1:]).with_query({"token": secret} | ({"next": then} if then else {})))

    def inside(self, path: str) -> list[str]:
        """What a request's path may stand for: a proxy may or may not have taken the prefix off."""
        prefix = self._url.path.rstrip("/")
        readings = [path, path.removeprefix(prefix)] if f"{path}/".startswith(f"{prefix}/") else [path]
        return [reading.rstrip("/") or "/" for reading in readings]

    def knows(self, host: str) -> bool:
        """Any other name may be a stranger's that was pointed at this machine. A proxy here may say loopback."""
        try:
            name = URL(f"http://{host}").host
        except ValueError:
            return False
        return name == self._url.host or is_loopback(name)

    def is_own(self, origin: str, host: str) -> bool:
        """Loopback counts only on the very port that was asked for, as other programs have the others."""
        is_tunnel = origin == f"http://{host}" and is_loopback(URL(origin).host)
        return is_tunnel or origin == str(self._url.origin())
