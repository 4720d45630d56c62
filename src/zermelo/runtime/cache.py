"""Where things are kept that are slow to make. To lose them costs only time."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("ZERMELO_CACHE_DIR"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("zermelo", appauthor=False, opinion=False)
