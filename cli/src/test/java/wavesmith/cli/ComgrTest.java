package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.cli.Invocation.EXAMPLES;
import static wavesmith.testing.NativeTools.including;
import static wavesmith.testing.NativeTools.rocmFile;
import static wavesmith.testing.NativeTools.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.MetadataNode;
import wavesmith.testing.LlvmTool;

/** Has AMD's libamd_comgr, through which HIP learns all that it knows of a kernel, read Wavesmith's code objects. */
class ComgrTest {
    @TempDir
    Path folder;

    private String buildReader() {
        Path library = rocmFile("lib/libamd_comgr.so");
        String reader = folder.resolve("comgr").toString();
        run(
                "cc",
                including("amd_comgr/amd_comgr.h"),
                "src/test/resources/hip/comgr.c",
                library.toString(),
                "-Wl,--allow-shlib-undefined,-rpath," + library.getParent(),
                "-o",
                reader);
        return reader;
    }

    private List<String> read(List<byte[]> objects) throws IOException {
        List<String> command = new ArrayList<>(List.of(buildReader()));
        for (byte[] object : objects) {
            command.add(Files.write(folder.resolve(command.size() + ".hsaco"), object)
                    .toString());
        }
        return run(command).lines().toList();
    }

    private static byte[] compile(String example, String target, int version) throws IOException {
        Source source = Source.read(EXAMPLES.resolve(example + ".ll"));
        return Compiler.forTarget(target)
                .withCodeObjectVersion(version)
                .compile(source)
                .codeObject();
    }

    private static void flatten(String path, MetadataNode node, List<String> lines) {
        switch (node) {
            case MetadataNode.Mapping mapping ->
                mapping.entries().forEach((key, value) -> flatten(path + key, value, lines));
            case MetadataNode.Sequence(List<MetadataNode> items) -> {
                for (int i = 0; i < items.size(); i++) {
                    flatten(path + "[" + i + "]", items.get(i), lines);
                }
            }
            case MetadataNode.Whole(long value) -> lines.add(path + " = " + value);
            case MetadataNode.Flag(boolean value) -> lines.add(path + " = " + (value ? 1 : 0));
            case MetadataNode.Text(String value) -> lines.add(path + " = " + value);
        }
    }

    /** ROCm 6.3, the newest in conda-forge, does not know gfx950. */
    @Test
    void itFindsTheTargetEachFieldAndEachDescriptor() throws IOException {
        List<byte[]> objects = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        String targets = "gfx900 gfx906 gfx908 gfx90a:xnack+ gfx942:sramecc+:xnack- gfx1030 gfx1100 gfx1201";
        for (String target : targets.split(" ", -1)) {
            for (String example : List.of("saxpy", "reduce", "matmul")) {
                objects.add(compile(example, target, 4 + objects.size() % 3));
                expected.add("isa = amdgcn-amd-amdhsa--" + target);
                expected.add(example + ".kd has 64 bytes");
                flatten("", CodeObject.read(objects.getLast()).metadata(), expected);
            }
        }
        assertThat(read(objects).stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
    }

    @Test
    void itFindsWhatTheSourceSays() throws IOException {
        assertThat(read(List.of(compile("saxpy", "gfx1100", 5))))
                .contains(
                        "amdhsa.version[1] = 2",
                        "amdhsa.kernels[0].name = saxpy",
                        "amdhsa.kernels[0].wavefront_size = 32",
                        "amdhsa.kernels[0].args[0].value_kind = by_value",
                        "amdhsa.kernels[0].args[0].size = 4",
                        "amdhsa.kernels[0].args[2].value_kind = global_buffer",
                        "amdhsa.kernels[0].args[2].offset = 16",
                        "amdhsa.kernels[0].args[3].value_kind = hidden_block_count_x");
    }

    @Test
    void itFindsEachProcessorsCodeInABundle() throws IOException {
        Files.writeString(folder.resolve("k.hip"), "extern \"C\" __attribute__((global)) void k(int* x) { *x = 1; }");
        String line = "cc " + LlvmTool.CLANG.require()
                + " -nogpuinc -nogpulib --genco k.hip -o k.hipfb --offload-arch=gfx1100,gfx90a:xnack+,gfx90a:xnack-";
        assertThat(Invocation.in(folder, line.split(" ", -1))).isEqualTo(new Invocation(0, "", ""));
        String bundle = folder.resolve("k.hipfb").toString();
        String isa = "amdgcn-amd-amdhsa--";
        assertThat(run(buildReader(), bundle, isa + "gfx90a:sramecc+:xnack-", bundle, isa + "gfx1100")
                        .lines())
                .containsSubsequence(
                        "isa = " + isa + "gfx90a:xnack-",
                        "k.kd has 64 bytes",
                        "isa = " + isa + "gfx1100",
                        "k.kd has 64 bytes");
    }
}
