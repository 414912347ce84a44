from .env import DATA_DIR

CACHE_DIR = DATA_DIR / "cache"
UPLOAD_DIR = DATA_DIR / "uploads"

for _folder in (CACHE_DIR, UPLOAD_DIR):
    _folder.mkdir(exist_ok=True)
