package wavesmith.compiler.object.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.harness.Linking;
import wavesmith.emulator.Argument;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.Target;
import wavesmith.isa.text.Assembler;

/** A call between objects is right, or fails loudly, whatever one side does not know of the other. */
class AcrossObjectsTest {
    private static final int CELLS = 110;

    private static final String KERNEL = """
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          call void @f(ptr addrspace(1) %out)
          ret void
        }
        """;
    private static final String CALLER = "declare void @f(ptr addrspace(1))\n" + KERNEL;

    private static final String THROUGH_POINTER = """
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %f = load ptr, ptr addrspace(1) @pointer
          call void %f(ptr addrspace(1) %out)
          ret void
        }
        """;
    private static final String POINTER_CALLER = "@pointer = external addrspace(1) global ptr\n" + THROUGH_POINTER;
    private static final String POINTER = "@pointer = addrspace(1) global ptr @f\n";

    private static final String USES_NOTHING = """
        define void @f(ptr addrspace(1) %out) {
          store i32 77, ptr addrspace(1) %out
          ret void
        }
        """;

    private static final String DOUBLES_A_DENORMAL = """
        define void @f(ptr addrspace(1) %out) {
          %cell = getelementptr float, ptr addrspace(1) %out, i32 3
          %x = load float, ptr addrspace(1) %cell
          %y = fadd float %x, %x
          store float %y, ptr addrspace(1) %out
          ret void
        }
        """;

    private static final String USES_LDS = """
        @cell = internal addrspace(3) global i32 poison
        define internal i32 @echo(i32 %x) noinline {
          store volatile i32 %x, ptr addrspace(3) @cell
          %y = load volatile i32, ptr addrspace(3) @cell
          ret i32 %y
        }
        define void @f(ptr addrspace(1) %out) noinline {
          %y = call i32 @echo(i32 77)
          store i32 %y, ptr addrspace(1) %out
          ret void
        }
        """;

    @TempDir
    Path folder;

    /** Reverses the cells, for which it holds all of them in registers if it can. */
    private static String reversing(String attributes) {
        StringBuilder ir =
                new StringBuilder("define internal void @g(ptr addrspace(1) %p) noinline " + attributes + " {\n");
        for (int i = 0; i < CELLS; i++) {
            ir.append("%%p%d = getelementptr i32, ptr addrspace(1) %%p, i32 %1$d\n".formatted(i));
            ir.append("%%v%d = load volatile i32, ptr addrspace(1) %%p%1$d\n".formatted(i));
        }
        for (int i = 0; i < CELLS; i++) {
            ir.append("store volatile i32 %%v%d, ptr addrspace(1) %%p%d\n".formatted(CELLS - 1 - i, i));
        }
        return ir + "ret void\n}\ndefine void @f(ptr addrspace(1) %p) " + attributes + """
             {
              call void @g(ptr addrspace(1) %p)
              ret void
            }
            """;
    }

    private static int[] run(byte[] code, int lanes) {
        int[] cells = IntStream.range(0, CELLS).toArray();
        Emulator.load(code).run(Launch.of("k").global(lanes).local(lanes).arguments(Argument.buffer(cells)));
        return cells;
    }

    private static void assertReverses(byte[] code) {
        assertThat(run(code, 1))
                .isEqualTo(IntStream.range(0, CELLS).map(i -> CELLS - 1 - i).toArray());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx942 | "amdgpu-agpr-alloc"="0"
        gfx90a | "amdgpu-flat-work-group-size"="1,64"
        gfx900 | "amdgpu-flat-work-group-size"="1,64"
        """)
    void aFunctionKeepsToWhatAnyKernelGrants(String target, String attributes) {
        Linking linking = new Linking(target, "", folder);
        byte[] callee = linking.ours(POINTER + reversing(attributes));
        assertReverses(linking.link(linking.ours(CALLER), callee));
        assertReverses(linking.link(linking.ours(POINTER_CALLER), callee));
    }

    @Test
    void aKernelAllowsForBothOfLlvmsSplitsOfAUnifiedFile() {
        Linking linking = new Linking("gfx942", "", folder);
        byte[] onlyVgprs = linking.llvms(POINTER + reversing("\"amdgpu-agpr-alloc\"=\"0\""));
        byte[] halves = linking.llvms(POINTER + reversing(""));
        for (String caller : new String[] {CALLER, POINTER_CALLER}) {
            assertReverses(linking.link(linking.ours(caller), onlyVgprs));
            assertReverses(linking.link(linking.ours(caller), halves));
        }
    }

    @Test
    void theLargestWorkgroupsNeedADeclarationThatChoosesASplit() {
        Linking linking = new Linking("gfx942", "", folder);
        byte[] callee = linking.ours(USES_NOTHING);
        assertThat(run(linking.link(linking.ours(CALLER), callee), 512)).startsWith(77);
        assertThatThrownBy(() -> run(linking.link(linking.ours(CALLER), callee), 1024))
                .isInstanceOf(EmulationException.class)
                .hasMessageContaining("512");
        String chosen = "declare void @f(ptr addrspace(1)) \"amdgpu-agpr-alloc\"=\"0\"\n" + KERNEL;
        assertThat(run(linking.link(linking.ours(chosen), callee), 1024)).startsWith(77);
        assertThatThrownBy(
                        () -> linking.ours(CALLER.replace(") {", ") !reqd_work_group_size !{i32 32, i32 32, i32 1} {")))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining("needs workgroups of 1024, but the 192 vector registers");
    }

    @Test
    void aFunctionThatNeedsLdsServesOnlyTheKernelsOfItsOwnObject() {
        Linking linking = new Linking("gfx1100", "", folder);
        byte[] callee = linking.ours(POINTER + USES_LDS + KERNEL.replace("@k", "@own"));
        for (byte[] caller : new byte[][] {linking.ours(CALLER), linking.llvms(CALLER)}) {
            assertThatThrownBy(() -> linking.link(caller, callee)).hasMessageContaining("undefined hidden symbol: f");
        }
        assertThatThrownBy(() -> run(linking.link(linking.ours(POINTER_CALLER), callee), 1))
                .isInstanceOf(EmulationException.class)
                .hasMessageContaining("s_trap");

        for (String kernel : new String[] {KERNEL, THROUGH_POINTER}) {
            byte[] whole = linking.ours(POINTER + USES_LDS + kernel);
            assertThat(run(whole, 1)).startsWith(77);
            assertThat(run(linking.link(whole), 1)).startsWith(77);
        }
    }

    @Test
    void eachObjectKeepsItsCopyOfALinkOnceFunctionThatNeedsLds() {
        Linking linking = new Linking("gfx1100", "", folder);
        String module = POINTER.replace("= ", "= internal ")
                + USES_LDS.replace("define void", "define linkonce_odr void")
                + THROUGH_POINTER.replace("load", "load volatile");
        byte[] other = linking.ours(module.replace("@k", "@other"));
        assertThat(run(linking.link(other, linking.ours(module)), 1)).startsWith(77);
    }

    @ParameterizedTest
    @CsvSource({
        "gfx1100, +wavefrontsize64, wave_size",
        "gfx1030, +cumode, cu_mode",
        "gfx90a, +enable-flat-scratch, flat_scratch"
    })
    void objectsThatDisagreeDoNotLink(String target, String attributes, String term) {
        Linking usual = new Linking(target, "", folder);
        Linking other = new Linking(target, attributes, folder);
        byte[] callee = other.ours(USES_NOTHING);
        assertThatThrownBy(() -> usual.link(usual.ours(CALLER), callee))
                .hasMessageContaining("duplicate symbol: f." + term);
        assertThat(run(other.link(other.ours(CALLER), callee), 1)).startsWith(77);
    }

    @Test
    void objectsThatDisagreeOnRegistersDoNotLink() {
        Linking linking = new Linking("gfx900", "", folder);
        byte[] scalarCaller = linking.ours(CALLER.replace("f(ptr addrspace(1)", "f(ptr addrspace(1) inreg"));
        String scalarCallee = USES_NOTHING.replace("%out) {", "inreg %out) {");
        assertThat(run(linking.link(scalarCaller, linking.ours(scalarCallee)), 1))
                .startsWith(77);
        byte[] waiving = linking.ours(scalarCallee.replace(") {", ") \"amdgpu-no-dispatch-ptr\" {"));
        assertThatThrownBy(() -> linking.link(scalarCaller, waiving))
                .hasMessageContaining("duplicate symbol: f.inreg_registers");

        byte[] greedy =
                linking.ours(USES_NOTHING.replace("ret ", "call void asm sideeffect \"\", \"~{v200}\"()\nret "));
        assertThatThrownBy(() -> linking.link(linking.ours(CALLER), greedy))
                .hasMessageContaining("duplicate symbol: f.extra_registers");
    }

    @ParameterizedTest
    @CsvSource({
        "preserve-sign, ieee, without_f32_denormal_inputs",
        "ieee, preserve-sign, with_f32_denormal_inputs",
        "preserve-sign, preserve-sign,",
        "preserve-sign, dynamic,"
    })
    void aFunctionThatComputesWithFloatsIsCalledOnlyUnderItsMode(String callers, String callees, String term) {
        Linking linking = new Linking("gfx1100", "", folder);
        byte[] caller = linking.ours(withDenormals(CALLER, callers));
        byte[] callee = linking.ours(withDenormals(DOUBLES_A_DENORMAL, callees));
        if (term == null) {
            byte[] keeping = linking.ours(CALLER.replace("@k", "@other"));
            byte[] code =
                    callees.equals("dynamic") ? linking.link(caller, keeping, callee) : linking.link(caller, callee);
            assertThat(run(code, 1)).startsWith(0);
        } else {
            assertThatThrownBy(() -> linking.link(caller, callee)).hasMessageContaining("duplicate symbol: f." + term);
        }
        assertThat(run(linking.link(caller, linking.ours(withDenormals(USES_NOTHING, callees))), 1))
                .startsWith(77);
    }

    @Test
    void aWeakFunctionIsNotReplacedByOneOfAnotherMode() {
        Linking linking = new Linking("gfx942", "", folder);
        byte[] caller = linking.ours(USES_NOTHING.replace("define", "define weak") + KERNEL);
        assertThat(run(linking.link(caller, linking.ours(DOUBLES_A_DENORMAL)), 1))
                .startsWith(6);
        byte[] flushing = linking.ours(withDenormals(DOUBLES_A_DENORMAL, "preserve-sign"));
        assertThatThrownBy(() -> linking.link(caller, flushing)).hasMessageContaining("f.with_f32_denormal_inputs");
    }

    private static String withDenormals(String module, String mode) {
        return module.replace(") {", ") \"denormal-fp-math-f32\"=\"" + mode + "\" {");
    }

    @Test
    void theBoundsOfASectionTakeInTheVariablesOfEveryObject() {
        String walker = """
            @own = addrspace(1) global i32 1, section "list"
            @__start_list = external hidden addrspace(1) global i32
            @__stop_list = external hidden addrspace(1) global i32
            @distance = external addrspace(1) global i32
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              %members = load <3 x i32>, ptr addrspace(1) @__start_list, align 4
              store <3 x i32> %members, ptr addrspace(1) %out, align 4
              %bytes = sub i64 ptrtoint (ptr addrspace(1) @__stop_list to i64), ptrtoint (ptr addrspace(1) @__start_list to i64)
              %size = trunc i64 %bytes to i32
              %second = getelementptr i32, ptr addrspace(1) %out, i32 3
              store i32 %size, ptr addrspace(1) %second
              %offset = load i32, ptr addrspace(1) @distance
              %place = getelementptr i8, ptr addrspace(1) @distance, i32 %offset
              %far = load i32, ptr addrspace(1) %place
              %third = getelementptr i32, ptr addrspace(1) %out, i32 4
              store i32 %far, ptr addrspace(1) %third
              ret void
            }
            """;
        String members = """
            @zero = addrspace(1) global i32 0, section "list"
            @distance = addrspace(1) global i32 trunc (i64 sub (i64 ptrtoint (ptr addrspace(1) @far to i64), i64 ptrtoint (ptr addrspace(1) @distance to i64)) to i32), section "other"
            @far = hidden addrspace(1) global i32 9
            @fixed = addrspace(1) constant i32 3, section "list"
            """;
        Linking linking = new Linking("gfx1100", "", folder);
        for (byte[] caller : new byte[][] {linking.ours(walker), linking.llvms(walker)}) {
            assertThat(run(linking.link(caller, linking.ours(members)), 1)).startsWith(1, 0, 3, 12, 9);
        }
        String text = Compiler.forTarget("gfx1100").relocatable().compileToAssembly(Source.of("members.ll", members));
        assertThat(text)
                .containsSubsequence("far:", ".section list,", "zero:", "fixed:", ".section other,", "distance:");
        assertThat(Emulator.load(new Assembler(Target.named("gfx1100")).assemble(text))
                        .target())
                .isEqualTo("gfx1100");
    }
}
