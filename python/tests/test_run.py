"""wavesmith.run with NumPy's arrays."""

import unittest
from typing import Any

import wavesmith
from tests.project import SAXPY

try:
    import numpy as np
except ModuleNotFoundError as absence:
    raise unittest.SkipTest("NumPy is not installed") from absence

ARGUMENTS = """
define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %int, i64 %long, <2 x i32> %pair, i1 %flag,
                             ptr addrspace(1) %null, ptr addrspace(3) %lds) {
  store volatile i32 %int, ptr addrspace(3) %lds
  %back = load volatile i32, ptr addrspace(3) %lds
  %wide = sext i32 %back to i64
  %packed = bitcast <2 x i32> %pair to i64
  %address = ptrtoint ptr addrspace(1) %null to i64
  %chosen = select i1 %flag, i64 %address, i64 9
  %1 = insertelement <4 x i64> poison, i64 %wide, i32 0
  %2 = insertelement <4 x i64> %1, i64 %long, i32 1
  %3 = insertelement <4 x i64> %2, i64 %packed, i32 2
  %4 = insertelement <4 x i64> %3, i64 %chosen, i32 3
  store <4 x i64> %4, ptr addrspace(1) %out
  ret void
}"""


def saxpy(*args: object, size: int = 6, **options: Any) -> wavesmith.LaunchResult:
    return wavesmith.run(wavesmith.compile(SAXPY.read_text(), "gfx1100"), "saxpy", args, size, **options)


class RunTest(unittest.TestCase):
    def setUp(self) -> None:
        self.x, self.y = np.arange(6, dtype=np.float32), np.ones(6, np.float32)

    def test_arrays_change_in_place(self) -> None:
        self.x.flags.writeable = False
        result = saxpy(2.0, self.x, self.y, local_size=[2])
        self.assertEqual(self.y.tolist(), [1, 3, 5, 7, 9, 11])
        self.assertTrue(0 < result.instructions < result.cycles)

    def test_a_kernel_sees_the_order_of_memory(self) -> None:
        y = np.zeros((2, 3), np.float32, order="F")
        saxpy(np.float32(1), self.x, y)
        self.assertEqual(y.tolist(), [[0, 2, 4], [1, 3, 5]])

    def test_each_kind_of_argument(self) -> None:
        out = np.ones(4, np.int64)
        args = [out, -5, np.int64(1 << 40), bytes([7, 0, 0, 0, 1, 0, 0, 0]), True, None, wavesmith.Local(4)]
        wavesmith.run(wavesmith.compile(ARGUMENTS, "gfx942").object, "k", args, (1, 1))
        self.assertEqual(out.tolist(), [-5, 1 << 40, 7 + (1 << 32), 0])

    def test_a_failed_launch_changes_nothing(self) -> None:
        with self.assertRaisesRegex(wavesmith.LaunchError, "^launch 'saxpy'.*out of bounds"):
            saxpy(2.0, self.x, self.y, size=1024)
        with self.assertRaisesRegex(wavesmith.LaunchError, "limit"):
            saxpy(2.0, self.x, self.y, instruction_limit=3)
        with self.assertRaisesRegex(wavesmith.LaunchError, "argument 0"):
            saxpy(np.float64(2), self.x, self.y)
        self.assertEqual(self.y.tolist(), [1] * 6)

    def test_what_would_give_a_wrong_result_is_refused(self) -> None:
        fixed = np.frombuffer(bytes(24), np.float32)
        for x, y, words in (
            (self.y, self.y, "overlaps argument 1"),
            (self.x, fixed, "read-only"),
            (self.x[::-1], self.y, "not contiguous"),
            (self.x.astype(">f4"), self.y, "a GPU does not have"),
            (1 << 32, self.y, "does not fit"),
            ([1.0], self.y, "is a list"),
        ):
            with self.assertRaisesRegex((ValueError, TypeError), words):
                saxpy(2.0, x, y)
        self.assertEqual(self.y.tolist(), [1] * 6)
