package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static wavesmith.cli.Invocation.EXAMPLES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.testing.NativeTools;

/** Runs {@code run --device hip} on a test double of the HIP runtime. */
class RunOnHipTest {
    private static final String SAXPY = EXAMPLES.resolve("saxpy.json").toString();
    private static final String KERNELS = """
        define amdgpu_kernel void @plain(ptr addrspace(1) %p) { ret void }
        define amdgpu_kernel void @one(ptr addrspace(3) %a) { ret void }
        define amdgpu_kernel void @two(ptr addrspace(3) %a, ptr addrspace(3) %b) { ret void }
        """;

    @TempDir
    Path folder;

    private String build(String target, int gpus, String failing) {
        String library = folder.resolve("libamdhip64.so").toString();
        NativeTools.run(
                "cc",
                "-shared",
                "-fPIC",
                "-DLOG=\"" + folder.resolve("log") + "\"",
                "-DTARGET=\"" + target + "\"",
                "-DGPUS=" + gpus,
                "-DFAILING=\"" + failing + "\"",
                "src/test/resources/hip/double.c",
                "-o",
                library);
        return "--hip-library=" + library;
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(folder.resolve("log"));
    }

    private Invocation launch(String launch) throws IOException {
        Files.writeString(folder.resolve("k.ll"), KERNELS);
        String file = "{\"code\": \"k.ll\", \"launches\": [{" + launch.replace('\'', '"') + "}]}";
        return Invocation.withInput(file, folder, "run", "--device=hip", build("gfx1100", 1, ""), "-");
    }

    @Test
    void compilesForTheGpuAndCallsInOrder() throws IOException {
        Invocation result =
                Invocation.in(folder, "run", "--device", "hip", build("gfx942:sramecc+:xnack-", 1, ""), SAXPY);
        assertThat(result.err()).isEmpty();
        assertThat(result.out())
                .contains("four elements: ok, on Test Double (gfx942:sramecc+:xnack-)", "[3, 5, 7, 9] as expected");
        assertThat(result.status()).isZero();
        assertThat(calls())
                .startsWith(
                        "hipInit",
                        "hipGetDeviceCount",
                        "hipGetDevicePropertiesR0600 0",
                        "hipModuleLoadData flags 0xe4c", // gfx942, with XNACK off and SRAM ECC on
                        "hipModuleGetFunction saxpy",
                        "hipMalloc 16",
                        "hipMemcpyHtoD buffer 0",
                        "hipMalloc 16",
                        "hipMemcpyHtoD buffer 1",
                        "hipExtModuleLaunchKernel global 4 1 1, local 4 1 1, shared 0",
                        "hipDeviceSynchronize",
                        "hipMemcpyDtoH buffer 0",
                        "hipMemcpyDtoH buffer 1",
                        "hipFree buffer 0",
                        "hipFree buffer 1",
                        "hipModuleUnload",
                        "hipModuleLoadData flags 0xe4c");
    }

    @Test
    void jsonHasTheBuffersAndNoCounts() {
        assertThat(Invocation.in(folder, "run", "--device=hip", build("gfx1100", 1, ""), "--json", SAXPY)
                        .out())
                .contains("\"error\": null, \"instructions\": null", "\"000040400000a0400000e04000001041\"");
    }

    @Test
    void aWrongResultFails() throws IOException {
        Invocation result =
                launch("'kernel': 'plain', 'global': [1], 'args': [{'type': 'i32', 'buffer': [1], 'expect': [2]}]");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("argument 0", "expected");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        'kernel': 'plain', 'global': [5, 3, 2], 'local': [2, 3, 1], 'args': [null]      | global 5 3 2, local 2 3 1, shared 0
        'kernel': 'plain', 'global': [3000], 'args': [{'buffer': ''}]                   | global 3000 1 1, local 1000 1 1, shared 0
        'kernel': 'plain', 'global': [4294967295], 'local': [1], 'args': [null]         | global 4294967295 1 1, local 1 1 1, shared 0
        'kernel': 'plain', 'global': [1], 'dynamic_lds': 96, 'args': [null]             | global 1 1 1, local 1 1 1, shared 96
        'kernel': 'one', 'global': [1], 'offset': [0], 'args': [{'local': 128}]         | global 1 1 1, local 1 1 1, shared 128
        """)
    void passesTheShape(String launch, String shape) throws IOException {
        assertThat(launch(launch).err()).isEmpty();
        assertThat(calls()).contains("hipExtModuleLaunchKernel " + shape);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        'kernel': 'absent', 'global': [1]                                               | no kernel 'absent'
        'kernel': 'plain', 'global': [1]                                                | takes 1 arguments
        'kernel': 'plain', 'global': [1], 'args': [{'value': '00'}]                     | argument 0 is global_buffer of 8 bytes
        'kernel': 'plain', 'global': [2048], 'local': [2048], 'args': [null]            | allows 1024 work items
        'kernel': 'plain', 'global': [1], 'offset': [1], 'args': [null]                 | HIP cannot pass a global offset
        'kernel': 'plain', 'global': [1], 'args': [{'sampler': 0}]                      | HIP cannot pass a sampler
        'kernel': 'two', 'global': [1], 'args': [{'local': 8}, {'local': 8}]            | HIP cannot pass more than one block
        'kernel': 'one', 'global': [1], 'dynamic_lds': 4, 'args': [{'local': 8}]        | HIP cannot pass more than one block
        """)
    void aLaunchThatDoesNotFitNeverReachesTheGpu(String launch, String reason) throws IOException {
        Invocation result = launch(launch);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("error: launch '", reason);
        assertThat(calls()).last().isEqualTo("hipGetDevicePropertiesR0600 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"hipModuleGetFunction", "hipMemcpyHtoD", "hipExtModuleLaunchKernel", "hipDeviceSynchronize"})
    void aFailureIsNamedAndLeaksNothing(String function) throws IOException {
        Invocation result = Invocation.in(folder, "run", "--device=hip", build("gfx1100", 1, function), SAXPY);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .contains("launch 'four elements': " + function + " failed with hipErrorInvalidValue (1)");
        List<String> names = calls().stream().map(call -> call.split(" ", 2)[0]).toList();
        assertThat(names)
                .filteredOn("hipFree"::equals)
                .hasSameSizeAs(names.stream().filter("hipMalloc"::equals).toList());
        assertThat(names).filteredOn("hipModuleUnload"::equals).hasSize(2);
    }

    @Test
    void anUnknownGpuIsNamed() {
        assertThat(Invocation.in(folder, "run", "--device=hip", build("gfx1999", 1, ""), SAXPY)
                        .err())
                .contains("error:", "gfx1999");
    }

    @Test
    void noGpuIsOneError() {
        Invocation result = Invocation.in(folder, "run", "--device=hip", build("gfx1100", 0, ""), SAXPY, SAXPY);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .startsWith("wavesmith: error: the HIP runtime finds no GPU")
                .hasLineCount(2);
    }

    @Test
    void theRealRuntimeSaysThatThereIsNoGpu() {
        assumeFalse(Files.exists(Path.of("/dev/kfd")), "this machine has a GPU");
        String library = "--hip-library=" + NativeTools.rocmFile("lib/libamdhip64.so");
        assertThat(Invocation.in(folder, "run", "--device=hip", library, SAXPY).err())
                .startsWith("wavesmith: error: the HIP runtime finds no GPU: hipError");
    }

    @Test
    void aWrongLibraryIsOneError() {
        String java = Path.of(System.getProperty("java.home"), "lib", System.mapLibraryName("jsig"))
                .toString();
        for (String[] wrong :
                new String[][] {{"absent.so", "no such file"}, {SAXPY, "not a shared library"}, {java, "has no hipInit"}
                }) {
            Invocation result = Invocation.in(folder, "run", "--device=hip", "--hip-library", wrong[0], SAXPY);
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).contains(wrong[1]).hasLineCount(1);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--device=hip --trace=0",
                "--device=hip --instruction-limit=9",
                "--hip-library=x",
                "--device=cuda"
            })
    void optionsThatDoNotGoTogetherAreRefused(String options) {
        assertThat(Invocation.in(folder, ("run saxpy.json " + options).split(" ", -1))
                        .status())
                .isEqualTo(2);
    }
}
