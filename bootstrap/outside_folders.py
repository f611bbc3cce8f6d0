"""Prepares a home to be moved to another user: names the folders outside it in full, and prints them."""

import os
import sys
import tomllib
from pathlib import Path

home = Path(sys.argv[1])
file = home / ".u1z/config.toml"
text = file.read_text("utf-8-sig") if file.exists() else ""
config = tomllib.loads(text)
outside: list[Path] = []


def stays_behind(folder: Path) -> bool:
    return not any(folder.is_relative_to(home / part) for part in [".u1z", "doc", "private"])


for named in [*config.get("folders", []), config.get("backup", {}).get("folder", ".u1z")]:
    folder = Path(os.path.normpath(home / Path(named).expanduser()))
    if stays_behind(folder):
        outside.append(folder.resolve())
        for quote in "\"'":
            text = text.replace(f"{quote}{named}{quote}", f"{quote}{folder}{quote}")
if outside:
    file.write_text(text, "utf-8")

for link in [home / "doc", home / "private"]:
    if link.is_symlink() and stays_behind(folder := link.resolve()):
        outside.append(folder)
        link.unlink()
        link.symlink_to(folder)

print(*outside, sep="\n")
