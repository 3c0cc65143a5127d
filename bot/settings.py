"""Settings come from the environment, then from the file that `troth setup` writes."""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import tzlocal
from dotenv import dotenv_values

from core.agent.model import ModelSettings
from core.agent.pool import provider_of
from core.agent.speech import Speech
from core.clock import Clock
from core.people import zones
from core.recall.meaning import USUAL, Embedder, provider
from core.recall.meaning.local import LocalModel
from models.files import make_home, write_private

FILE = "settings.env"


class SettingError(Exception):
    """The message names the setting, and what it should be."""


@dataclass(frozen=True)
class Settings:
    """Each value is checked when it is asked for, so a mistake in one stops only what needs it."""

    # Besides those of the connectors.
    NAMES: ClassVar = (
        *("HOME", "DATABASE_URL", "SECRET_KEY", "TIMEZONE", "WEB_HOST", "WEB_PORT", "PUBLIC_URL"),
        *("LOG_LEVEL", "LOG_FORMAT", "METRICS_TOKEN"),
        *("MODEL", "MODEL_API_BASE", "MODEL_API_KEY", "MODEL_TIMEOUT", "MODEL_VISION", "SPEECH_VOICE"),
        *("EMBEDDINGS", "EMBEDDINGS_API_BASE", "EMBEDDINGS_API_KEY", "SEARCH_URL", "BRAVE_API_KEY"),
        *(f"{job}_{part}" for job in ("TRANSCRIPTION", "SPEECH") for part in ("MODEL", "API_BASE", "API_KEY")),
    )
    home: Path
    values: Mapping[str, str] = field(repr=False)

    @classmethod
    def load(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        home = Path(environment.get("TROTH_HOME") or "~/.troth").expanduser().absolute()
        values = {**saved(home), **{name: value for name, value in environment.items() if name.startswith("TROTH_")}}
        return cls(home, values)

    def get(self, name: str) -> str:
        return self.values.get(f"TROTH_{name}", "").strip()

    def require(self, name: str, where_from: str) -> str:
        if not self.get(name):
            raise SettingError(f"TROTH_{name} is missing. {where_from}; set it, or run troth setup.")
        return self.get(name)

    @property
    def zone(self) -> ZoneInfo:
        name = self.get("TIMEZONE")
        if not name:
            try:
                return ZoneInfo((tzlocal.get_localzone_name() or "UTC").replace("Etc/UTC", "UTC"))
            except (KeyError, ValueError):
                raise SettingError("Can't tell this machine's time zone. Set TROTH_TIMEZONE.") from None
        found = zones.find(name)
        if len(found) != 1:
            hint = (
                f"It could be {' or '.join(zone.key for zone in found)}" if found else "Use a name like Europe/Lisbon"
            )
            raise SettingError(f"TROTH_TIMEZONE is “{name}”, which is not one time zone. {hint}.")
        return found[0]

    @property
    def model(self) -> ModelSettings | None:
        if not self.get("MODEL"):
            return None
        timeout = self._number("MODEL_TIMEOUT", default=120, least=1, most=600)
        sees = self._choice("MODEL_VISION", "on", "off")
        key = self.get("MODEL_API_KEY") or None
        return ModelSettings(
            self.get("MODEL"), self.url("MODEL_API_BASE"), key, timeout, sees == "on" if sees else None
        )

    def speech(self) -> Speech:
        return Speech(self._speech_model("TRANSCRIPTION"), self._speech_model("SPEECH"), self.get("SPEECH_VOICE"))

    def embedder(self, clock: Clock, *, may_fetch: bool = True) -> Embedder | None:
        name = self.get("EMBEDDINGS") or USUAL
        if name.lower() in ("off", "none", "no", "false", "0"):
            return None
        if provider_of(name) in provider.KNOWN:
            return Embedder(provider.Provider(self._beside_chat(name, "EMBEDDINGS")), clock)
        return Embedder(LocalModel(name.removeprefix("local/"), may_fetch=may_fetch), clock)

    def _speech_model(self, job: str) -> ModelSettings | None:
        name = self.get(f"{job}_MODEL")
        return self._beside_chat(name, job) if name else None

    def _beside_chat(self, name: str, job: str) -> ModelSettings:
        """With no address of its own, one from the chat model's provider has that model's address and key."""
        base, key = self.url(f"{job}_API_BASE"), self.get(f"{job}_API_KEY")
        chat = self.model
        if chat and provider_of(chat.name) == provider_of(name) and not base:
            return ModelSettings(name, chat.api_base, key or chat.api_key)
        return ModelSettings(name, base, key or None)

    @property
    def web_address(self) -> tuple[str, int]:
        return self.get("WEB_HOST") or "127.0.0.1", self._number("WEB_PORT", default=8737, least=0, most=65535)

    @property
    def local_url(self) -> str:
        host, port = self.web_address
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    @property
    def web_url(self) -> str:
        return self.url("PUBLIC_URL") or self.local_url

    @property
    def log_level(self) -> int:
        level = self._choice("LOG_LEVEL", "debug", "info", "warning", "error") or "info"
        return logging.getLevelNamesMapping()[level.upper()]

    @property
    def logs_json(self) -> bool:
        return self._choice("LOG_FORMAT", "text", "json") == "json"

    @property
    def metrics_token(self) -> str:
        token = self.get("METRICS_TOKEN")
        if token and not re.fullmatch("[!-~]{16,}", token):
            raise SettingError(
                "TROTH_METRICS_TOKEN must be 16 or more ASCII characters, without spaces. "
                "Make one with: openssl rand -hex 16"
            )
        return token

    def url(self, name: str) -> str | None:
        url = self.get(name).rstrip("/")
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if url and not valid:
            raise SettingError(f"TROTH_{name} must be an address that starts with http:// or https://.")
        return url or None

    def _choice(self, name: str, *options: str) -> str:
        chosen = self.get(name).lower()
        if chosen and chosen not in options:
            raise SettingError(f"TROTH_{name} is “{chosen}”. It must be {', '.join(options[:-1])} or {options[-1]}.")
        return chosen

    def _number(self, name: str, *, default: int, least: int, most: int) -> int:
        text = self.get(name) or str(default)
        if not re.fullmatch("[0-9]{1,9}", text) or not least <= int(text) <= most:
            raise SettingError(f"TROTH_{name} is “{text}”. It must be a whole number from {least} to {most}.")
        return int(text)


def saved(home: Path) -> dict[str, str]:
    try:
        values = dotenv_values(home / FILE, interpolate=False, encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise SettingError(f"Can't read {home / FILE} as UTF-8 text: {error}") from None
    return {name.upper(): value or "" for name, value in values.items()}


def save(home: Path, values: Mapping[str, str]) -> None:
    """Add to the file. An empty value takes the setting out."""
    make_home(home)
    merged = {**saved(home), **values}
    quoted = {name: re.sub(r"(['\\])", r"\\\1", value) for name, value in merged.items() if value}
    write_private(home / FILE, "".join(f"{name}='{value}'\n" for name, value in quoted.items()))
