package wavesmith.compiler.library;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.testing.LlvmTool;
import wavesmith.testing.TextCases;

class LibraryTest {
    private static final String KERNEL = """
        define amdgpu_kernel void @test(ptr addrspace(1) %out) #0 {
          %value = call i32 @f()
          store i32 %value, ptr addrspace(1) %out
          ret void
        }
        """;
    private static final String PLAIN = "attributes #0 = { nounwind }\n";
    private static final String DECLARATION = "declare hidden i32 @f()\n";

    @TempDir
    Path folder;

    private static int run(Compiler compiler, String module) {
        int[] out = new int[1];
        byte[] code = compiler.verifying().compile(Source.of("main.ll", module)).codeObject();
        Emulator.load(code).run(Launch.of("test").global(1).local(1).arguments(Argument.buffer(out)));
        return out[0];
    }

    /** A case is a module and its libraries, parted by lines of {@code ; library}. It gives what {@code @f} returns. */
    @TestFactory
    Stream<DynamicNode> cases() {
        return TextCases.of(LibraryTest.class, (target, input) -> {
            String[] modules = input.split("; library\n", -1);
            Compiler compiler = Compiler.forTarget(target.isEmpty() ? "gfx1100" : target);
            for (int i = 1; i < modules.length; i++) {
                compiler = compiler.withLibrary(Source.of("library" + i + ".ll", modules[i]));
            }
            try {
                return Integer.toString(run(compiler, modules[0] + KERNEL + PLAIN));
            } catch (CompileException refused) {
                return refused.getMessage();
            }
        });
    }

    private static String reading(String constant, String type) {
        return """
            @__oclc_NAME = external addrspace(4) constant TYPE
            define linkonce_odr hidden i32 @f() {
              %value = load TYPE, ptr addrspace(4) @__oclc_NAME
              %wide = zext TYPE %value to i64
              %result = trunc i64 %wide to i32
              ret i32 %result
            }
            """.replace("NAME", constant).replace("TYPE", type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        gfx1100        | ISA_version              | i32 | 11000 | nounwind
        gfx90a         | ISA_version              | i32 | 9010  | nounwind
        gfx9-4-generic | ISA_version              | i32 | 9402  | nounwind
        gfx1100        | ABI_version              | i32 | 600   | nounwind
        gfx1100        | wavefrontsize64          | i8  | 0     | nounwind
        gfx1100        | wavefrontsize64          | i8  | 1     | "target-features"="+wavefrontsize64"
        gfx942         | wavefrontsize_log2       | i32 | 6     | nounwind
        gfx1100        | daz_opt                  | i8  | 0     | nounwind
        gfx1100        | daz_opt                  | i8  | 1     | "denormal-fp-math-f32"="preserve-sign"
        gfx1100        | unsafe_math_opt          | i8  | 0     | nounwind
        gfx1100        | unsafe_math_opt          | i8  | 1     | "unsafe-fp-math"="true"
        gfx1100        | finite_only_opt          | i8  | 0     | "no-nans-fp-math"="true"
        gfx1100        | finite_only_opt          | i8  | 1     | "no-nans-fp-math"="true" "no-infs-fp-math"="true"
        gfx1100        | correctly_rounded_sqrt32 | i8  | 1     | nounwind
        """)
    void controlConstantsFollowTheTargetAndTheModule(
            String target, String constant, String type, int expected, String attributes) {
        Compiler compiler = Compiler.forTarget(target).withLibrary(Source.of("ocml.ll", reading(constant, type)));
        assertThat(run(compiler, DECLARATION + KERNEL + "attributes #0 = { " + attributes + " }\n"))
                .isEqualTo(expected);
    }

    @Test
    void bitcodeIsReadOnlyAsFarAsItIsUsedAndServesManyThreads() {
        String library = """
            @table = internal addrspace(4) constant [2 x i32] [i32 40, i32 2]
            @f = alias i32 (), ptr @sum
            define i32 @unreadable() {
              %pointer = fptoui x86_fp80 undef to i32
              br label %next
            next:
              ret i32 %pointer
            }
            define internal i32 @entry(i32 %index) noinline {
              %place = getelementptr i32, ptr addrspace(4) @table, i32 %index
              %value = load i32, ptr addrspace(4) %place
              ret i32 %value
            }
            define i32 @sum() {
              %a = call i32 @entry(i32 0)
              %b = call i32 @entry(i32 1)
              %sum = add i32 %a, %b
              ret i32 %sum
            }
            """;
        Compiler compiler = Compiler.forTarget("gfx1100").withLibrary(Source.of("sum.bc", bitcode(library)));
        String failing = (DECLARATION + KERNEL + PLAIN).replace("@f", "@unreadable");
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> run(compiler, failing)).hasMessageStartingWith("sum.bc:1:");
        }
        assertThat(IntStream.range(0, 8).parallel().map(_ -> run(compiler, DECLARATION + KERNEL + PLAIN)))
                .containsOnly(42);
    }

    private static byte[] bitcode(String text) {
        return LlvmTool.AS.bytes(text.getBytes(UTF_8), "-o", "-");
    }

    @Test
    void deviceLibrariesComeLastAndAreFoundBelowTheRootOfRocm() throws IOException {
        Path bitcode = Files.createDirectories(folder.resolve("amdgcn/bitcode"));
        Files.writeString(bitcode.resolve("ocml.bc"), "define i32 @f() {\n  ret i32 1\n}\n");
        Files.writeString(bitcode.resolve("opencl.bc"), "never opened");
        Compiler compiler = Compiler.forTarget("gfx1100").withDeviceLibraries(folder);
        assertThat(run(compiler, DECLARATION + KERNEL + PLAIN)).isEqualTo(1);
        Source own = Source.of("own.ll", "define i32 @f() {\n  ret i32 2\n}\n");
        assertThat(run(compiler.withLibrary(own), DECLARATION + KERNEL + PLAIN)).isEqualTo(2);
        assertThatThrownBy(() -> compiler.withDeviceLibraries(folder.resolve("amdgcn")))
                .isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void onlyARelocatableObjectKeepsTheModulesOtherFunctions() {
        Source module = Source.of("main.ll", "define i32 @f() {\n  ret i32 1\n}\n" + KERNEL + PLAIN);
        Compiler compiler = Compiler.forTarget("gfx1100")
                .withLibrary(Source.of("library.ll", "define void @unused() {\n  ret void\n}\n"));
        assertThat(compiler.compileToAssembly(module)).doesNotContain("\nf:", "unused");
        assertThat(compiler.relocatable().compileToAssembly(module))
                .contains("\nf:")
                .doesNotContain("unused");
    }

    @Test
    void noFunctionIsToldTheSizeOfOtherWaves() {
        String library = reading("wavefrontsize64", "i8");
        Compiler compiler = Compiler.forTarget("gfx1100").withLibrary(Source.of("ockl.ll", library));
        String narrow = DECLARATION + KERNEL + PLAIN + "attributes #1 = { \"target-features\"=\"+wavefrontsize64\" }\n";
        assertThat(run(compiler, narrow + "define amdgpu_kernel void @wide() #1 { ret void }"))
                .isZero();

        assertThatThrownBy(() ->
                        run(compiler, narrow + KERNEL.replace("@test", "@wide").replace("#0", "#1")))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("lanes");
        String reader = library.replace("linkonce_odr hidden i32 @f()", "i32 @wide() #1");
        assertThatThrownBy(() -> run(compiler, narrow + reader))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("@wide has waves of 64 lanes, but reads @__oclc_wavefrontsize64, which says 32");
    }
}
