"""Where the claims that come with the package are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent

STANDARD_LIBRARY = _PACKAGE / "library"
# A wheel holds `lemmas/` inside the package, where no folder of the user's can shadow it; a checkout, beside it.
LEMMAS = _PACKAGE / "lemmas" if (_PACKAGE / "lemmas").is_dir() else _PACKAGE.parent / "lemmas"


def folders() -> list[Path]:
    return [folder for folder in (STANDARD_LIBRARY, LEMMAS) if folder.is_dir()]


def holds(file: Path) -> bool:
    return any(file.resolve().is_relative_to(folder) for folder in (STANDARD_LIBRARY, LEMMAS))
