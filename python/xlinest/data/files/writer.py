"""Writing a new file whole or not at all."""

from pathlib import Path

from xlinest.cells import FileError


def write_new(path: Path, content: bytes) -> None:
    """An existing file is left alone. A half-written one is removed, since it would block the next try."""
    try:
        file = path.open("xb")
        try:
            with file:
                file.write(content)
        except BaseException:
            path.unlink()
            raise
    except FileExistsError:
        raise FileError(f"{path} exists, and xlinest overwrites nothing; choose another name.") from None
    except OSError as error:
        raise FileError(f"{path} cannot be written ({error.strerror}); choose another place.") from None
