"""A launch file's arguments, in short."""

from bench.launches import Json

Argument = Json | float | None  # A bare int is an i32, and a bare float an f32.


def value(kind: str, *numbers: float) -> Json:
    return {"type": kind, "value": list(numbers)}


def longs(*numbers: int) -> list[Json]:
    """One i64 argument for each number."""
    return [value("i64", number) for number in numbers]


def noise(kind: str, count: int, low: float = -1, high: float = 1) -> Json:
    return {"type": kind, "buffer": {"random": [low, high], "shape": count}}


def zeros(kind: str, count: int) -> Json:
    return {"type": kind, "buffer": {"fill": 0, "shape": count}}


def spelled_out(argument: Argument) -> Json | None:
    if isinstance(argument, int | float):
        return value("i32" if isinstance(argument, int) else "f32", argument)
    return argument
