package wavesmith.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.testing.LlvmTool;
import wavesmith.testing.NativeTools;

/** Builds HIP through {@code wavesmith cc}, and runs the kernels from what it writes. */
class CcCommandTest {
    /** HIP's headers take a second to parse, so most sources here do without them. */
    private static final String PRELUDE = """
        #define __global__ __attribute__((global))
        #define __device__ __attribute__((device))
        struct dim3 { unsigned x, y, z; };
        extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);
        extern "C" int __hipPushCallConfiguration(dim3, dim3, unsigned long, void*);
        """;

    private static final String TRIPLE = """
        extern "C" __global__ void triple(int* x) { *x *= 3; }
        """;

    @TempDir
    Path folder;

    private LlvmTool clang = LlvmTool.CLANG;

    @BeforeEach
    void writeSource() throws IOException {
        write("a.hip", TRIPLE);
    }

    private void write(String name, String source) throws IOException {
        Files.writeString(folder.resolve(name), PRELUDE + source);
    }

    private Invocation attempt(String line) {
        List<String> words = new ArrayList<>(List.of(
                "cc",
                clang.require().toString(),
                "-nogpuinc",
                "--start-no-unused-arguments",
                "-nogpulib",
                "--end-no-unused-arguments"));
        words.addAll(List.of(line.split(" ", -1)));
        return Invocation.withInput(PRELUDE + TRIPLE, folder, words.toArray(String[]::new));
    }

    private String cc(String line) {
        Invocation result = attempt(line);
        assertThat(result.err()).isEmpty();
        assertThat(result.status()).isZero();
        return result.out();
    }

    private Invocation launch(String code, String target, String kernel, int expected) {
        return launch(code, target, kernel, expected, "--strict");
    }

    private Invocation launch(String code, String target, String kernel, int expected, String option) {
        return Invocation.withInput("""
            {"code": "%s", "target": "%s", "launches": [{"kernel": "%s", "global": [1], "local": [1],
              "args": [{"type": "i32", "buffer": [5], "expect": [%d]}]}]}
            """.formatted(code, target, kernel, expected), folder, "run", option, "-");
    }

    private String trace(String code, String target, String kernel) {
        return launch(code, target, kernel, 0, "--trace=0").err();
    }

    private void assertRuns(String code, String target, String kernel, int expected) {
        Invocation result = launch(code, target, kernel, expected);
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).contains("as expected");
    }

    private String listing(String file) {
        return Invocation.in(folder, "disasm", file).out();
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "CLANG, -O3",
        "CLANG, -O0 -g",
        "CLANG, -O2 --offload-new-driver",
        "CLANG, -O2 -foffload-lto",
        "CLANG, -O2 --offload-jobs=1",
        "CLANG, -O2 -ffast-math -munsafe-fp-atomics -mllvm -amdgpu-early-inline-all=true -mllvm -amdgpu-function-calls=false",
        "CLANG_23, -O3",
        "CLANG_23, -O1 -g --no-offload-new-driver"
    })
    void anObjectHasCodeForEachTarget(LlvmTool frontEnd, String flags) throws IOException {
        clang = frontEnd;
        cc(flags + " --offload-arch=gfx1100 --offload-arch=gfx90a:xnack+ -c a.hip");
        assertThat(files()).containsExactlyInAnyOrder("a.hip", "a.o");
        assertRuns("a.o", "gfx1100", "triple", 15);
        assertRuns("a.o", "gfx90a", "triple", 15);
        assertThat(Invocation.in(folder, "disasm", "-mcpu=gfx90a", "a.o").out()).contains("gfx90a:xnack+");
    }

    @Test
    void theCodeIsWavesmithsAndTheBundleIsTheBundlersOwn() throws IOException {
        cc("-O3 --offload-arch=gfx1100 --genco a.hip -o a.hipfb");
        cc("-O3 --offload-arch=gfx1100 --offload-device-only --no-gpu-bundle-output -c a.hip -o a.hsaco");
        cc("-O3 --offload-arch=gfx1100 --cuda-device-only -emit-llvm -S a.hip -o a.ll");
        assertThat(folder.resolve("a.ll")).content().contains("alloca");
        Compiler compiler = Compiler.forTarget("gfx1100").wholeProgram(List.of());
        Files.write(
                folder.resolve("own.hsaco"),
                compiler.compile(Source.read(folder.resolve("a.ll"))).codeObject());
        assertThat(listing("a.hsaco")
                        .replaceAll("cuid_\\w+", "")
                        .lines()
                        .filter(line -> line.matches("\\s+[sv]_.*"))
                        .map(line -> line.split("[;/]", 2)[0]))
                .isNotEmpty()
                .isEqualTo(listing("own.hsaco")
                        .lines()
                        .filter(line -> line.matches("\\s+[sv]_.*"))
                        .map(line -> line.split("[;/]", 2)[0])
                        .toList());

        String targets = "-targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1100";
        String taken = folder.resolve("taken").toString();
        LlvmTool.BUNDLER.text(
                "",
                "-type=o",
                "-unbundle",
                targets,
                "-input=" + folder.resolve("a.hipfb"),
                "-output=/dev/null",
                "-output=" + taken);
        assertThat(folder.resolve("a.hipfb"))
                .hasBinaryContent(LlvmTool.BUNDLER.bytes(
                        new byte[0],
                        "-type=o",
                        "-bundle-align=4096",
                        targets,
                        "-input=/dev/null",
                        "-input=" + taken,
                        "-output=-"));
        assertRuns("taken", "gfx1100", "triple", 15);
    }

    @Test
    void theHostObjectIsTheSameWhetherOrNotItsFrontEndWaits() throws IOException {
        cc("-O2 -g --offload-arch=gfx1100 --offload-jobs=1 -c a.hip");
        byte[] inTurn = Files.readAllBytes(folder.resolve("a.o"));
        cc("-O2 -g --offload-arch=gfx1100 --offload-jobs=4 -c a.hip");
        assertThat(folder.resolve("a.o")).hasBinaryContent(inTurn);
    }

    @Test
    void modesAndLinesReachTheObject() {
        cc("-O2 -g --offload-arch=gfx1100 -mwavefrontsize64 -mcumode -mcode-object-version=5 -c a.hip");
        assertThat(listing("a.o"))
                .contains(".amdhsa_wavefront_size32 0", ".amdhsa_workgroup_processor_mode 0", "triple:")
                .containsPattern("code_object_version 5");
        assertThat(trace("a.o", "gfx1100", "triple")).contains("a.hip:6");
    }

    @Test
    void resourcesAreRemarkedOnForEachTarget() {
        Invocation result = attempt("-O2 --offload-arch=gfx1100,gfx942 -Rpass-analysis=kernel-resource-usage -c a.hip");
        assertThat(result.status()).isZero();
        assertThat(result.err())
                .matches("gfx1100: remark: triple: \\d+ VGPRs.*\ngfx942: remark: triple: .*occupancy 8\n");
    }

    @Test
    void contractionFollowsTheFlag() throws IOException {
        write("f.hip", "__global__ void f(float* x) { x[0] = x[1] * x[2] + x[3]; }");
        cc("-O2 --offload-arch=gfx90a -c f.hip");
        assertThat(listing("f.o")).contains("v_fma");
        cc("-O2 --offload-arch=gfx90a -ffp-contract=off -c f.hip");
        assertThat(listing("f.o")).contains("v_mul_f32").doesNotContain("v_fma");
    }

    @Test
    void sourcesAreCompiledAndLinkedInOneWithPlainCxx() throws IOException {
        write("b.hip", "extern \"C\" __global__ void negate(int* x) { *x = -*x; }");
        Files.writeString(folder.resolve("c.cpp"), "#ifdef __HIP__\n#error\n#endif\nint plain() { return 1; }");
        Files.writeString(folder.resolve("the flags"), "-O2 '-DUNUSED=a b'\n--offload-arch=gfx1100 \"b.hip\"");
        Files.writeString(folder.resolve("outer"), "@the\\ flags -no-hip-rt");
        cc("@outer -shared -fPIC a.hip c.cpp -o lib.so");
        assertRuns("lib.so", "gfx1100", "triple", 15);
        assertRuns("lib.so", "gfx1100", "negate", -5);
        assertThat(launch("lib.so", "gfx1100", "absent", 0).err())
                .contains("none of its 2 code objects has a kernel 'absent'");
        assertThat(listing("lib.so")).contains("; Code object 2 of 2", "triple:", "negate:");
    }

    @ParameterizedTest
    @CsvSource({"CLANG, -O2", "CLANG, -O0 -g", "CLANG, -O2 --offload-new-driver", "CLANG_23, -O2"})
    void relocatableDeviceCodeLinksAcrossObjectsAndLibraries(LlvmTool frontEnd, String level) throws IOException {
        Path tools = LlvmTool.CLANG.require().toRealPath().getParent();
        clang = frontEnd;
        String shared = """
            template <int N> __global__ void add(int* x) { *x += N; }
            template __global__ void add<2>(int*);
            inline __device__ int twice(int x) { return 2 * x; }
            """;
        write("a.hip", shared + """
            extern __device__ int offset;
            __device__ int far(int);
            static __device__ int own() { return 1; }
            extern "C" __global__ void first(int* x) { *x = far(twice(*x)) + offset + own(); }
            """);
        write("b.hip", shared + """
            __device__ int offset = 100;
            static __device__ int own() { return 1000; }
            __device__ int far(int x) { return twice(x) + own(); }
            extern "C" __global__ void __attribute__((amdgpu_flat_work_group_size(1, 96))) second(int* x) { *x = far(*x); }
            """);
        String flags = level + " -B" + tools + " -fgpu-rdc -fPIC --offload-arch=gfx1100 --offload-arch=gfx942 ";
        cc(flags + "-c a.hip b.hip");
        NativeTools.run(
                "ar",
                "rc",
                folder.resolve("libb.a").toString(),
                folder.resolve("b.o").toString());
        cc(flags + "-no-hip-rt -shared a.o -L. -lb -o lib.so");
        assertRuns("lib.so", "gfx1100", "first", 1121);
        assertRuns("lib.so", "gfx942", "second", 1010);
        assertRuns("lib.so", "gfx942", "_Z3addILi2EEvPi", 7);
        assertThat(Invocation.in(folder, "disasm", "-mcpu=gfx942", "lib.so").out())
                .contains(".max_flat_workgroup_size: 96");
        assertThat(trace("lib.so", "gfx1100", "first").contains("b.hip:11")).isEqualTo(level.contains("-g"));
        assertThat(Invocation.in(folder, "check", "lib.so")).isEqualTo(new Invocation(0, "", ""));
        assertThat(Invocation.in(folder, "check", "a.o").err()).contains("IR that is still to be linked");
        assertThat(Invocation.in(folder, "explain", "-mcpu=gfx942", "b.o").out())
                .contains("second");
    }

    @Test
    void aDeviceLinkNamesWhatIsMissingOrDoubled() throws IOException {
        write("b.hip", "__device__ int far(); __global__ void calls(int* x) { *x = far(); }");
        String flags = "-O2 -fgpu-rdc -fPIC -shared -no-hip-rt --offload-arch=gfx1100 a.hip b.hip";
        Invocation missing = attempt(flags);
        assertThat(missing.status()).isEqualTo(1);
        assertThat(missing.err()).startsWith("b-gfx1100: error: ").contains("_Z3farv");
        write("b.hip", TRIPLE);
        assertThat(attempt(flags).err()).startsWith("b-gfx1100: error: @triple is defined both here and in ");
    }

    @Test
    void hipccsLinesAreUnderstood() throws IOException {
        write("k.cpp", TRIPLE + "#ifndef __OPTIMIZE__\n#error\n#endif\n");
        write("k.cu", TRIPLE);
        cc("--amdgpu-target=gfx1030 -c k.cpp -o one.o");
        cc("--offload-arch=gfx1030 -o two.o -c k.cu");
        assertRuns("one.o", "gfx1030", "triple", 15);
        assertRuns("two.o", "gfx1030", "triple", 15);
    }

    @Test
    void textAndDependenciesAreWritten() throws IOException {
        Files.writeString(folder.resolve("h.h"), "int marker;");
        write("a.hip", "#include \"h.h\"\n" + TRIPLE);
        assertThat(cc("--offload-arch=gfx1100 -E a.hip"))
                .contains("int marker;")
                .containsPattern("# 1 \"<wavesmith .*>\"\n# 1 \"/.*\"\n$");
        assertThat(cc("-O2 --offload-arch=gfx1100 --offload-device-only -S a.hip -o -"))
                .contains("s_endpgm")
                .doesNotContain("%bb");
        assertThat(cc("--offload-arch=gfx1100 --offload-host-only -MM a.hip")).isEqualTo("a.o: a.hip h.h\n");
        cc("--offload-arch=gfx1100 -MMD -MT x -MF x.d -c a.hip -o x.o");
        assertThat(folder.resolve("x.d")).hasContent("x: a.hip h.h");
    }

    @Test
    void savedTemporariesHoldEachStage() throws IOException {
        cc("-O2 --offload-arch=gfx1100 -save-temps -c a.hip");
        String stem = "a-hip-amdgcn-amd-amdhsa-gfx1100";
        assertThat(folder.resolve(stem + ".s")).content().contains("s_endpgm");
        for (String file : List.of(stem + ".bc", stem + ".o", stem + ".out", "a.o")) {
            assertRuns(file, "gfx1100", "triple", 15);
        }
    }

    @Test
    void versionAndVerboseShowBothCompilers() {
        assertThat(cc("--version")).contains("clang version 22", "\nDevice code: wavesmith ");
        assertThat(attempt("-v --offload-arch=gfx1100 -c a.hip").err())
                .contains("clang version 22", "-disable-llvm-passes", "(Wavesmith writes ");
    }

    @Test
    void aFailureKeepsClangsWordsAndLeavesNothing() throws IOException {
        write("a.hip", "__global__ void k() { nonsense(); }");
        Invocation result = attempt("--offload-arch=gfx1100 --offload-arch=gfx942 -c a.hip");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).containsOnlyOnce("a.hip:6:23: error: use of undeclared identifier 'nonsense'");
        assertThat(files()).containsExactly("a.hip");
        assertThat(new File(System.getenv().getOrDefault("TMPDIR", "/tmp")).list())
                .noneMatch(name ->
                        name.startsWith("wavesmith-" + ProcessHandle.current().pid() + "-"));
        assertThat(attempt("--offload-arch=gfx1100 -c absent.hip").err())
                .contains("no such file or directory: 'absent.hip'");
    }

    @Test
    void anUnusedDeviceFunctionIsDropped() throws IOException {
        write("a.hip", TRIPLE + "__device__ int far(); __device__ int unused() { return far(); }");
        cc("-O2 --offload-arch=gfx1100 -c a.hip");
        assertThat(listing("a.o")).contains("triple:").doesNotContain("unused");
    }

    @ParameterizedTest
    @CsvSource({
        "-mllvm -amdgpu-ieee=0, -mllvm -amdgpu-ieee=0",
        "-mtgsplit, tgsplit",
        "-Xoffload-linker --wrap=f, --wrap=f",
        "-fpass-plugin=x.so, -fpass-plugin=x.so",
        "-MJ x.json, -MJ",
        "--offload-arch=amdgcnspirv, spirv"
    })
    void whatCannotBeHonouredIsRefusedByName(String flags, String named) throws IOException {
        Invocation result = attempt("--offload-arch=gfx90a -c a.hip " + flags);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).startsWith("wavesmith: error: ").contains(named);
        assertThat(files()).containsExactly("a.hip");
    }

    @Test
    void aFileWithSeveralTargetsNeedsAChoice() {
        cc("-O2 --offload-arch=gfx90a:xnack+ --offload-arch=gfx90a:xnack- --offload-arch=gfx1100 -c a.hip");
        assertThat(Invocation.in(folder, "disasm", "a.o").err())
                .isEqualTo(
                        "a.o: error: it has code for gfx1100, gfx90a:xnack+, gfx90a:xnack-; choose one with -mcpu\n");
        assertThat(launch("a.o", "gfx90a", "triple", 15).err()).contains("gfx90a:xnack+, gfx90a:xnack-; choose one");
        assertRuns("a.o", "gfx90a:xnack-", "triple", 15);
        assertThat(launch("a.o", "gfx942", "triple", 15).err())
                .contains("it has no code for gfx942, only for gfx1100, ");
        assertThat(Invocation.in(folder, "explain", "-mcpu=gfx1100", "a.o").err())
                .contains("explain needs IR");
    }

    @Test
    void aVariableThatNothingDefinesIsNotLeftForTheLoader() throws IOException {
        write("a.hip", "extern __device__ int absent; __global__ void reads(int* x) { *x = absent; }");
        Invocation result = attempt("-O2 --offload-arch=gfx1100 -c a.hip");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith("a.hip: error: @absent is used but not defined");
    }

    @ParameterizedTest
    @CsvSource({"CLANG", "CLANG_23"})
    void compressedBundlesAreWrittenAndRead(LlvmTool frontEnd) throws IOException {
        Path tools = LlvmTool.CLANG.require().toRealPath().getParent();
        clang = frontEnd;
        write("b.hip", "extern \"C\" __global__ void negate(int* x) { *x = -*x; }");
        cc(
                "-B" + tools
                        + " -O2 --offload-compress --offload-arch=gfx1100 -fPIC -shared -no-hip-rt -Qunused-arguments a.hip b.hip -o lib.so");
        assertThat(folder.resolve("lib.so"))
                .content(ISO_8859_1)
                .contains("CCOB")
                .doesNotContain("amdhsa.kernels");
        assertRuns("lib.so", "gfx1100", "triple", 15);
        assertRuns("lib.so", "gfx1100", "negate", -5);
    }

    @Test
    void checkNamesTheCodeThatIsAtFault() throws IOException {
        cc("-O2 --offload-arch=gfx1100 --offload-arch=gfx942 --genco a.hip -o a.hipfb");
        byte[] bundle = Files.readAllBytes(folder.resolve("a.hipfb"));
        // s_waitcnt lgkmcnt(0) of gfx9 becomes s_nop 0.
        String damaged = new String(bundle, ISO_8859_1).replace("\177\300\214\277", "\0\0\200\277");
        Files.writeString(folder.resolve("a.hipfb"), damaged, ISO_8859_1);
        Invocation result = Invocation.in(folder, "check", "a.hipfb");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err().lines()).isNotEmpty().allMatch(line -> line.startsWith("a.hipfb(gfx942): error: "));
        assertThat(Invocation.in(folder, "check", "-mcpu=gfx1100", "a.hipfb").status())
                .isZero();
    }

    @Test
    void clangsOwnObjectsLinkUnlessTheyAreItsNewDrivers() {
        String link = "--offload-arch=gfx1100 -fgpu-rdc -no-hip-rt -shared a.o -o lib.so";
        compileWithClang("--no-offload-new-driver");
        cc(link);
        assertRuns("lib.so", "gfx1100", "triple", 15);
        assertThat(attempt(link.replace("gfx1100", "gfx942")).err())
                .contains("the link is for gfx942, but its inputs have device code only for gfx1100");
        compileWithClang("--offload-new-driver");
        assertThat(attempt(link).err())
                .startsWith("wavesmith: error: a.o has device code from clang's new offload driver");
    }

    private void compileWithClang(String driver) {
        clang.text(
                "",
                "-nogpuinc",
                "-nogpulib",
                "-O2",
                "-fPIC",
                "-fgpu-rdc",
                "--offload-arch=gfx1100",
                driver,
                "-c",
                folder.resolve("a.hip").toString(),
                "-o",
                folder.resolve("a.o").toString());
    }

    @Test
    void aSourceOnStandardInputReachesEveryFrontEnd() {
        cc("--offload-arch=gfx1100 --offload-arch=gfx942 -xhip -c - -o a.o");
        assertRuns("a.o", "gfx1100", "triple", 15);
        assertRuns("a.o", "gfx942", "triple", 15);
        assertThat(attempt("-c").err()).endsWith("wavesmith: error: no input files\n");
    }
}
