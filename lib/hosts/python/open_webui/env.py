from collections import defaultdict
from pathlib import Path

#: The release whose behaviour Sluice was compared with. Filters choose between call styles by it.
VERSION = "0.12.4"
WEBUI_NAME = "Sluice"
GLOBAL_LOG_LEVEL = "INFO"
SRC_LOG_LEVELS: dict[str, str] = defaultdict(lambda: GLOBAL_LOG_LEVEL)
AIOHTTP_CLIENT_TIMEOUT: int | None = None
AIOHTTP_CLIENT_SESSION_SSL = True
#: This function's own folder.
DATA_DIR = Path.cwd()
