"""Runs the commands and programs of the README and the guide, each page in a new folder that holds the examples."""

import os
import re
import shutil
import sys
from pathlib import Path

from tests.project import COMMAND, PROJECT, FolderTest, output_of

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs/guide").glob("*.md"))]
BLOCK = re.compile(r"^(<!-- not run: .+? -->\n)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# What the pages name of a checkout, beside the examples.
BUILT = ("wavesmith", "target", "cli")


def blocks_of(page: Path, language: str) -> str:
    return "".join(text for excuse, its, text in BLOCK.findall(page.read_text()) if its == language and not excuse)


class ManualTest(FolderTest):
    def test_each_block_names_its_language(self) -> None:
        self.assertEqual([page.name for page in PAGES if blocks_of(page, "")], [])

    def test_each_page_works(self) -> None:
        for page in PAGES:
            with self.subTest(page.name):
                folder = self.folder / page.stem
                shutil.copytree(PROJECT / "examples", folder / "examples")
                for name in BUILT:
                    (folder / name).symlink_to(PROJECT / name)
                place = {"cwd": folder, "env": self.environment()}
                output_of("bash", "-euo", "pipefail", "-c", blocks_of(page, "sh"), **place)
                output_of(sys.executable, "-c", blocks_of(page, "python"), **place)

    def environment(self) -> dict[str, str]:
        path = [str(COMMAND.parent), f"{os.environ['JAVA_HOME']}/bin", os.environ["PATH"]]
        return os.environ | {
            "PATH": os.pathsep.join(path),
            "PYTHONPATH": str(PROJECT / "python"),
            "CCACHE_DIR": str(self.folder / "ccache"),
        }
