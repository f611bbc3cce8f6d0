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

for named in [*config.get("folders", []), config.get("backup", {}).get("folder", ".")]:
    folder = Path(os.path.normpath(home / Path(named).expanduser()))
    if not folder.is_relative_to(home):
        outside.append(folder)
        for quote in "\"'":
            text = text.replace(f"{quote}{named}{quote}", f"{quote}{folder}{quote}")
if outside:
    file.write_text(text, "utf-8")

for link in [home / "doc", home / "private"]:
    if link.is_symlink() and not (folder := link.resolve()).is_relative_to(home):
        outside.append(folder)
        link.unlink()
        link.symlink_to(folder)

print(*outside, sep="\n")
