"""Authors' files, from a local folder or from their repository at a pinned commit."""

import os
from dataclasses import dataclass
from pathlib import Path

from propter._io.files import Location, cache_folder
from propter._support import progress
from propter._support.errors import InputError

_HOST = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Published:
    repository: str
    commit: str
    path: str
    sha256: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def find(self, folder: Location) -> Path | None:
        """The file in or under a folder, if it is there."""
        if not Path(folder).is_dir():
            raise InputError(f"{folder}: there is no such folder. Check `data=`.")
        for depth in range(5):
            paths = sorted(Path(folder).glob("*/" * depth + self.name))
            if paths:
                return paths[0]
        return None

    def fetch(self) -> Path:
        """Download once into the user's cache, and refuse any other content than expected."""
        import pooch

        host = os.environ.get("PROPTER_MIRROR", _HOST).rstrip("/")
        url = f"{host}/{self.repository}/{self.commit}/{self.path}"
        cache = cache_folder() / self.commit
        pooch.get_logger().setLevel("WARNING")
        try:
            with progress.task(f"Downloading {self.name}"):
                return Path(pooch.retrieve(url, f"sha256:{self.sha256}", self.name, cache))
        except ValueError:
            cause = "its checksum is not the published file's"
        except OSError as error:
            cause = type(error).__name__
        raise InputError(
            f"{url}: could not be downloaded ({cause}). "
            "Check the connection, or put the files in a folder and pass `data=`."
        )

    def locate(self, folder: Location | None) -> Path:
        if folder is None:
            return self.fetch()
        path = self.find(folder)
        if path is None:
            raise InputError(
                f"{folder}: holds no {self.name}. Get it from github.com/{self.repository}, "
                "or leave out `data=` to download it."
            )
        return path
