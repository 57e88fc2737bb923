"""Writes launch files (see docs/reference/launch-files.md), and runs them on any compiler's code."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bench.tools import WAVESMITH, run

Json = dict[str, Any]
# A module's name and a launch's position in its launch file.
LaunchId = tuple[str, int]

# The module struct's code for each type.
PACK = dict(
    zip(("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16", "f32", "f64"), "bBhHiIqQefd", strict=True)
)
# The corpus's own key in an argument. It names what the bits mean where launch files have no such type, as for bf16.
COMPARE_AS = "compare"


def write(code: Path, target: str, launches: list[Json]) -> None:
    """Writes the launch file beside the code."""
    code.with_suffix(".json").write_text(json.dumps({"code": code.name, "target": target, "launches": launches}))


def read(ir: Path) -> list[Json]:
    """A module's launches, if it has any."""
    file = ir.with_suffix(".json")
    return json.loads(file.read_text())["launches"] if file.exists() else []


def runnable(argument: Json | None, folder: Path) -> Json | None:
    """The argument as `wavesmith run` takes it from a launch file in another folder."""
    if argument is None:
        return None
    result = {key: value for key, value in argument.items() if key != COMPARE_AS}
    match argument:
        case {"buffer": {"npy": name}}:
            result["buffer"] = {"npy": str(folder / name)}
    return result


def run_files(files: list[Path], *options: str) -> Iterator[Json]:
    """Each launch's reply. A fault on a GPU ends the process, so the files after the faulty one are run anew."""
    while files:
        finished = run(WAVESMITH, "run", "--json", *options, *files)
        replies = [json.loads(line) for line in finished.stdout.splitlines() if line.startswith('{"file"')]
        yield from replies
        files = [] if finished.returncode in (0, 1) else files[len({reply["file"] for reply in replies}) + 1 :]


def execute(
    modules: list[Path], code: Callable[[Path], Path], folder: Path, *options: str
) -> tuple[dict[LaunchId, Json], dict[LaunchId, str]]:
    """The reply to each launch that ends without an error, and a line on each that does not."""
    folder.mkdir()
    names: dict[LaunchId, str] = {}
    for ir in modules:
        launches = read(ir)
        for position, launch in enumerate(launches):
            names[ir.stem, position] = launch["name"]
            launch.update(name=str(position), args=[runnable(argument, ir.parent) for argument in launch["args"]])
        (folder / f"{ir.stem}.json").write_text(json.dumps({"code": str(code(ir)), "launches": launches}))
    replies: dict[LaunchId, Json] = {}
    errors: dict[LaunchId, str] = {}
    for reply in run_files(sorted(folder.iterdir()), *options):
        launch_id = (Path(reply["file"]).stem, int(reply["name"] or 0))
        if reply["error"]:
            errors[launch_id] = reply["error"].split("error: ", 1)[-1]
        else:
            replies[launch_id] = reply
    return replies, {
        launch_id: f"{folder.name}: {launch_id[0]} / {name}: {errors.get(launch_id, 'no result')}"
        for launch_id, name in names.items()
        if launch_id not in replies
    }
