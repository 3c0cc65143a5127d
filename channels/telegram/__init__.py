"""Telegram, through aiogram. Importing this package imports aiogram, the quick way."""

from channels.telegram.quick_import import import_aiogram

import_aiogram()
