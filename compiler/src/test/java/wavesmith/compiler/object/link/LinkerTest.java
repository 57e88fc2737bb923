package wavesmith.compiler.object.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.isa.object.MetadataNode.Mapping;
import wavesmith.testing.LlvmTool;

class LinkerTest {
    /** What follows from each compiler's own choice of instructions and registers. */
    private static final List<String> CHOSEN_FIELDS =
            List.of("USER_SGPR_", "SYSTEM_", "VGPR_BLOCKS", "SGPR_BLOCKS", "ACCUM_OFFSET", "INST_PREF_SIZE");

    static List<String> targets() {
        return List.of("gfx900", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1201");
    }

    static Stream<Arguments> modulesOnEachTarget() {
        return Stream.of("arguments.ll", "symbols.ll", "constructors.ll")
                .flatMap(module -> targets().stream().map(target -> Arguments.of(module, target)));
    }

    private static String module(String name) throws IOException {
        try (InputStream in = LinkerTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static byte[] compile(String target, String ir) {
        return Compiler.forTarget(target)
                .verifying()
                .compile(Source.of("test.ll", ir))
                .codeObject();
    }

    @ParameterizedTest
    @MethodSource("targets")
    void codeReachesEveryKindOfSymbol(String target) throws IOException {
        int[] out = new int[8];
        Emulator.load(compile(target, module("symbols.ll")))
                .run(Launch.of("gather").arguments(Argument.buffer(out), Argument.value(35L)));
        assertThat(out).containsExactly(5, 3, 7, 0, 11, 'z', 20, 100);
    }

    @ParameterizedTest
    @MethodSource("modulesOnEachTarget")
    void theAssemblyTextRebuildsToTheSameImage(String name, String target) throws IOException {
        String assembly = Compiler.forTarget(target).compileToAssembly(Source.of(name, module(name)));
        CodeObject theirs = CodeObject.read(LlvmTool.assemble(target, assembly));
        CodeObject ours = CodeObject.read(compile(target, module(name)));

        assertThat(ours.flags()).isEqualTo(theirs.flags());
        assertThat(ours.version()).isEqualTo(theirs.version());
        assertThat(ours.metadata()).isEqualTo(theirs.metadata());
        assertThat(ours.kernels()).isEqualTo(theirs.kernels());
        assertThat(ours.codeRanges()).isEqualTo(theirs.codeRanges());
        assertThat(ours.relocations()).containsExactlyInAnyOrderElementsOf(theirs.relocations());
        assertThat(theirs.symbols()).containsAll(ours.symbols());
        CodeObject.Range code = ours.codeRanges().getFirst();
        assertThat(ours.bytes(code.address(), code.size())).isEqualTo(theirs.bytes(code.address(), code.size()));
        for (CodeObject.Symbol symbol : ours.symbols()) {
            assertThat(ours.bytes(symbol.address(), symbol.size()))
                    .as(symbol.name())
                    .isEqualTo(theirs.bytes(symbol.address(), symbol.size()));
        }
    }

    @Test
    void aConstructorMayBeAComputedAddress() throws IOException {
        String computed =
                "ptr inttoptr (i64 add (i64 ptrtoint (ptr getelementptr (i8, ptr @two, i64 8) to i64), i64 -8) to ptr), ptr null";
        int[] out = new int[1];
        Emulator.load(compile("gfx1100", module("constructors.ll").replace("ptr @two, ptr null", computed)))
                .run(Launch.of("read").arguments(Argument.buffer(out)));
        assertThat(out).containsExactly(9123);
    }

    @Test
    void constructorsThatLlvmHasLoweredRunToo() throws IOException {
        String lowered = LlvmTool.OPT.text(
                module("constructors.ll"), "-S", "-mtriple=amdgcn-amd-amdhsa", "-passes=amdgpu-lower-ctor-dtor");
        int[] out = new int[1];
        Emulator.load(compile("gfx1100", lowered)).run(Launch.of("read").arguments(Argument.buffer(out)));
        assertThat(out).containsExactly(9123);
    }

    @Test
    void constructorsRunInTheOrderOfTheirPriorities() throws IOException {
        byte[] object = compile("gfx1100", module("constructors.ll"));
        int[] out = new int[1];
        Emulator.load(object).run(Launch.of("read").arguments(Argument.buffer(out)));
        assertThat(out).containsExactly(9123);
        assertThat(CodeObject.read(object).metadata().mappings("amdhsa.kernels"))
                .extracting(kernel -> kernel.optionalText(".kind"))
                .containsExactly(null, "init", "fini");
    }

    @ParameterizedTest
    @CsvSource({
        "gfx900, 4",
        "gfx908, 5",
        "gfx90a, 6",
        "gfx942, 5",
        "gfx950, 6",
        "gfx1030, 6",
        "gfx1100, 4",
        "gfx1100, 6",
        "gfx1201, 5"
    })
    void metadataAndDescriptorsAreLlvms(String target, int version) throws IOException {
        String ir = module("arguments.ll")
                + "!llvm.module.flags = !{!99}\n!99 = !{i32 1, !\"amdhsa_code_object_version\", i32 " + 100 * version
                + "}";
        CodeObject ours = CodeObject.read(compile(target, ir));
        CodeObject theirs = CodeObject.read(LlvmTool.compile(target, ir));
        assertThat(ours.version()).isEqualTo(theirs.version());

        assertThat(ours.flags()).isEqualTo(theirs.flags());
        assertThat(ours.kernels()).hasSize(4);
        for (CodeObject.Kernel kernel : ours.kernels()) {
            KernelDescriptor expected = theirs.kernel(kernel.metadata().name()).descriptor();
            for (Field field : Field.values()) {
                boolean chosen = CHOSEN_FIELDS.stream().anyMatch(field.name()::startsWith);
                if (!chosen && field.existsOn(Target.named(target))) {
                    assertThat(kernel.descriptor().get(field)).as("%s", field).isEqualTo(expected.get(field));
                }
            }
        }
        assertThat(withoutRegisterCounts(ours.metadata())).isEqualTo(withoutRegisterCounts(theirs.metadata()));
    }

    private static Mapping withoutRegisterCounts(Mapping metadata) {
        for (Mapping kernel : metadata.mappings("amdhsa.kernels")) {
            kernel.entries().keySet().removeAll(Set.of(".sgpr_count", ".vgpr_count"));
        }
        return metadata;
    }

    @Test
    void exportsTheSymbolsThatLlvmDoes() throws IOException {
        // A function that is called directly becomes protected, where LLVM calls it through the offset table.
        String ir = module("symbols.ll").replace("define i32 @twice", "define protected i32 @twice");
        assertThat(dynamicSymbols(compile("gfx1100", ir))).isEqualTo(dynamicSymbols(LlvmTool.compile("gfx1100", ir)));
    }

    /** Each one's type, binding, visibility and name. */
    private static List<String> dynamicSymbols(byte[] object) {
        return LlvmTool.READELF
                .text(object, "--dyn-syms", "-")
                .lines()
                .map(line -> line.replaceFirst("^ *\\d+: \\w+ +\\d+ (\\w+ +\\w+ +\\w+) +\\w+", "$1"))
                .sorted()
                .toList();
    }

    @Test
    void anUpperBoundOnOccupancyIsKept() {
        Source source = Source.of("k.ll", """
            define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="1,64" "amdgpu-waves-per-eu"="1,3" {
              ret void
            }
            """);
        assertThat(Compiler.forTarget("gfx942")
                        .compile(source)
                        .kernels()
                        .getFirst()
                        .occupancy())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        @g = addrspace(3) global [16385 x i32] poison | store volatile i8 0, ptr addrspace(3) @g | 65540 bytes of LDS | 65536
        '' | %a = alloca [140000 x i8], addrspace(5) store volatile i8 0, ptr addrspace(5) %a | 140000 bytes of scratch | 131056
        @g = external hidden addrspace(1) global i8 | store i8 0, ptr addrspace(1) @g | @g is used but not defined | hidden
        @k.kd = addrspace(1) global i8 0 | '' | @k.kd has the name of the descriptor | @k
        @g = addrspace(4) constant [2000000000 x i8] zeroinitializer | '' | 2000000000 bytes of @g | 1073741824
        """)
    void refusesWhatCannotBeLoaded(String global, String body, String need, String limit) {
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() ->
                        compile("gfx942", global + "\ndefine amdgpu_kernel void @k() {\n" + body + "\nret void\n}"))
                .withMessageContainingAll(need, limit);
    }
}
