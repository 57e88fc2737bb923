package wavesmith.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** NumPy files, generated arrays and tables of mismatches in {@code wavesmith run}. */
class RunArraysTest {
    private static final String KERNELS = """
        define amdgpu_kernel void @keep(ptr addrspace(1) %p) {
          ret void
        }
        define amdgpu_kernel void @pair(ptr addrspace(1) %p, ptr addrspace(1) %q) {
          store float 5.0e-1, ptr addrspace(1) %p
          ret void
        }
        """;
    private static final String SAVE_ARRAYS = """
        import json, numpy as np
        base = np.arange(-5, 19).reshape(2, 3, 4) * 3
        kinds = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 >i2 >f8 c8 >c16".split()
        arrays = [(base * (1 + 2j) if "c" in kind else base).astype(kind) for kind in kinds]
        arrays += [array.T for array in arrays] + [np.array(7, "i4"), np.zeros((0, 3), "f4"), base[:, ::2]]
        """;

    @TempDir
    Path folder;

    @BeforeEach
    void writeKernels() throws IOException {
        Files.writeString(folder.resolve("k.ll"), KERNELS);
    }

    /** The arguments start at line 2, column 1. */
    private Invocation run(String kernel, String arguments, String... options) throws IOException {
        Files.writeString(
                folder.resolve("a.json"),
                "{\"code\": \"k.ll\", \"target\": \"gfx1100\", \"launches\": [{\"kernel\": \"" + kernel
                        + "\", \"global\": [1], \"args\": [\n" + arguments + "]}]}");
        return Invocation.in(folder, ("run " + String.join(" ", options) + " a.json").split(" +", -1));
    }

    private void saveArray(String header, String hexadecimal) throws IOException {
        String data = new String(HexFormat.of().parseHex(hexadecimal), ISO_8859_1);
        Files.writeString(
                folder.resolve("x.npy"), "\223NUMPY\1\0" + (char) header.length() + "\0" + header + data, ISO_8859_1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"type": "i16", "buffer": {"fill": -2, "shape": [2, 2]}}                      | feff feff feff feff
        {"type": "f32", "buffer": {"fill": "inf", "shape": 1}}                        | 0000807f
        {"type": "u8", "buffer": {"range": [253, 256]}}                               | fd fe ff
        {"type": "i8", "buffer": {"range": [5, -5, -3], "shape": [2, 2]}}             | 05 02 ff fc
        {"type": "f16", "buffer": {"range": [0, 0.9, 0.3]}}                           | 0000 cd34 cd38
        {"type": "u8", "buffer": {"random": [0, 256], "shape": 3}}                    | e2 6e 06
        {"type": "i8", "buffer": {"random": [-1, 0], "shape": 2, "seed": 9}}          | ff ff
        {"type": "f16", "buffer": {"random": [-1, 1], "shape": 2}}                    | 223a 62b0
        """)
    void generatesArrays(String argument, String bytes) throws IOException {
        assertThat(run("keep", argument, "--json").out()).contains("[\"" + bytes.replace(" ", "") + "\"]");
    }

    @Test
    void randomNumbersAreSplitMix64SeededByPosition() throws IOException {
        String argument =
                "{\"type\": \"u64\", \"buffer\": {\"random\": [0, 18446744073709551616], \"shape\": 9}, \"expect\":"
                        + " [%s]}";
        String numbers = new SplittableRandom(1)
                .longs(9)
                .mapToObj(Long::toUnsignedString)
                .collect(Collectors.joining(","));
        String other = "{\"buffer\": \"00000000\"}";
        assertThat(run("pair", other + "," + argument.formatted(numbers)).status())
                .isZero();
        assertThat(run("keep", argument.formatted(numbers)).err()).contains("(9 of 9 wrong)");
        assertThat(run("keep", argument.formatted(numbers).replace("\"shape\"", "\"seed\": 1, \"shape\""))
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {"type": "u8", "buffer": {"fill": 1}}                                 | 26 | the key 'shape' is missing
        {"type": "u8", "buffer": {"range": [0, 257]}}                         | 36 | 256 does not fit in u8
        {"type": "u8", "buffer": {"range": [0, 4, 0]}}                        | 36 | this range is empty
        {"type": "u8", "buffer": {"range": [0, 4], "shape": 5}}               | 53 | this shape holds 5 values, but the range has 4
        {"type": "f64", "buffer": {"range": [0, 1e300, 1e-300]}}              | 27 | this range has more than
        {"type": "f16", "buffer": {"random": [0, 1e9], "shape": 1}}           | 38 | 1.0E+9 does not fit in f16
        {"type": "u8", "buffer": {"random": [3, 3], "shape": 1}}              | 37 | the low bound must be below
        {"type": "u8", "buffer": {"fill": 1, "seed": 1, "shape": 1}}          | 46 | 'seed' needs 'random' beside it
        {"type": "u8", "buffer": {"fill": 1, "range": [0, 1]}}                | 26 | an array needs exactly one of
        {"type": "f32", "buffer": {"fill": 1, "shape": [65536, 65536]}}       | 27 | this array takes 17179869184 bytes; the most is 1 GiB
        {"buffer": {"fill": 1, "shape": 1}}                                   | 12 | 'buffer' needs 'type' beside it
        {"buffer": "x.npy"}                                                   | 12 | a NumPy file is given as {"npy": "x.npy"}
        {"buffer": {"npy": "y.npy"}}                                          | 20 | y.npy: cannot read it: no such file
        {"buffer": {"npy": "k.ll"}}                                           | 20 | k.ll: this looks like LLVM IR, not a NumPy array
        {"type": "f32", "buffer": {"npy": "x.npy"}}                           | 35 | x.npy holds i16, but the argument is f32; save it as array.astype("f4")
        {"buffer": {"npy": "x.npy"}, "expect": {"fill": 0, "shape": [3, 2]}}  | 40 | the shape [3, 2] is expected of a buffer of shape [2, 3]
        {"buffer": {"npy": "x.npy"}, "expect": {"range": [0, 6]}}             | 40 | launch 'keep', argument 0: element [0, 1] is 2, expected 1 (4 of 6 wrong)
        """)
    void locatesFaults(String argument, int column, String cause) throws IOException {
        saveArray("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }", "000000010002000300040005");
        Invocation result = run("keep", argument);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith("a.json:2:" + column + ": error: " + cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '`', textBlock = """
        {'descr': '<f4', 'fortran_order': False, 'shape': (2,), }          @ promises 8 bytes of data, but it has 4
        {'descr': '|O', 'fortran_order': False, 'shape': (1,), }           @ the dtype '|O' is not supported
        {'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,), } @ a structured dtype is not supported
        {'descr': '<f4', 'fortran_order': False, 'shape': (-1, -1), }      @ no valid 'shape'
        {'descr': '<f4', 'shape': (1,), }                                  @ no valid 'fortran_order'
        """)
    void refusesOtherNumPyFiles(String header, String cause) throws IOException {
        saveArray(header, "00000000");
        assertThat(run("keep", "{\"buffer\": {\"npy\": \"x.npy\"}}").err())
                .startsWith("a.json:2:20: error: x.npy: ")
                .contains(cause);
    }

    @Test
    void tabulatesTheWrongValuesOfEachBuffer() throws IOException {
        Invocation result = run("pair", """
            {"type": "f32", "buffer": [0, 1.0000002, "nan"], "expect": [1, 1, 2]},
            {"type": "i32", "buffer": {"range": [0, 16], "shape": [4, 4]}, "expect": {"fill": 2}}\
            """);
        assertThat(result.err()).isEqualTo("""
            a.json:2:61: error: launch 'pair', argument 0: element 0 is 0.5, expected 1 (3 of 3 wrong)
              element     actual  expected    error      ulp
                    0        0.5         1     -0.5  4.19E+6
                    1  1.0000002         1  2.38E-7        2
                    2        nan         2        -        -
              note: 2 of them kept the value from before the launch, so the kernel may not have written there
            a.json:3:74: error: launch 'pair', argument 1: element [0, 0] is 0, expected 2 (15 of 16 wrong)
              element  actual  expected  error
               [0, 0]       0         2     -2
               [0, 1]       1         2     -1
               [0, 3]       3         2      1
               [1, 0]       4         2      2
               [1, 1]       5         2      3
               [1, 2]       6         2      4
               [1, 3]       7         2      5
               [2, 0]       8         2      6
               [2, 1]       9         2      7
               [2, 2]      10         2      8
               [3, 3]      15         2     13  (the largest error)
              note: the wrong elements are [0, 0] to [0, 1], [0, 3] to [3, 3]
              note: every wrong element kept the value from before the launch, so the kernel may not have written there
            """);
    }

    @Test
    void savesTheBuffersOfAFailedLaunchToo() throws IOException {
        run("pair", "{\"type\": \"f32\", \"buffer\": [0, 2], \"expect\": [9]}, null", "--out-dir", "out");
        assertThat(folder.resolve("out").toFile().list()).containsExactly("a.0.0.npy");
        assertThat(run("keep", "{\"buffer\": {\"npy\": \"out/a.0.0.npy\"}, \"expect\": [0.5, 2]}")
                        .out())
                .contains("f32 [0.5, 2] as expected");
        assertThat(Invocation.in(folder, "run", "--out-dir", "out", "a.json", "out/a.json")
                        .status())
                .isEqualTo(2);
    }

    @Test
    void exchangesEveryTypeAndOrderWithNumPy() throws IOException, InterruptedException {
        assumeTrue(python("import numpy").isEmpty(), "skipped a test that needs python3 with NumPy");
        assertThat(python(SAVE_ARRAYS + """
            for i, array in enumerate(arrays):
                with open(f"{i}.npy", "wb") as file:
                    np.lib.format.write_array(file, array, version=(1 + i % 3, 0))
            launches = [dict(kernel="keep", args=[dict(buffer=dict(npy=f"{i}.npy"))]) | {"global": [1]} for i in range(len(arrays))]
            with open("all.json", "w") as file:
                json.dump(dict(code="k.ll", target="gfx942", launches=launches), file)
            """)).isEmpty();
        assertThat(Invocation.in(folder, "run", "--out-dir", "out", "all.json").err())
                .isEmpty();
        assertThat(python(SAVE_ARRAYS + """
            for i, array in enumerate(arrays):
                wanted = np.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array
                saved = np.load(f"out/all.{i}.0.npy")
                assert saved.dtype == ("u1" if array.dtype == bool else wanted.dtype.newbyteorder("<")), i
                assert np.array_equal(saved, wanted), i
            """)).isEmpty();
    }

    /** What a script prints, or why it cannot start. */
    private String python(String script) throws InterruptedException {
        try {
            Process process = new ProcessBuilder("python3", "-c", script)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return process.waitFor() == 0 ? output : "failed: " + output;
        } catch (IOException e) {
            return e.toString();
        }
    }
}
