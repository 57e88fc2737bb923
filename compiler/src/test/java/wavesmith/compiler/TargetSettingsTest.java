package wavesmith.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.emulator.Argument;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.testing.LlvmTool;

class TargetSettingsTest {
    private static String kernel(String name, String features) {
        return """
            define amdgpu_kernel void @%s(ptr addrspace(1) %%out) %s {
              %%lanes = call i32 @llvm.amdgcn.wavefrontsize()
              store i32 %%lanes, ptr addrspace(1) %%out
              ret void
            }
            """.formatted(name, features.isEmpty() ? "" : "\"target-features\"=\"" + features + "\"");
    }

    private static byte[] compile(Compiler compiler, String ir) {
        return compiler.verifying().compile(Source.of("k.ll", ir)).codeObject();
    }

    private static int lanes(byte[] object) {
        int[] out = new int[1];
        Emulator.load(object).run(Launch.of("k").arguments(Argument.buffer(out)));
        return out[0];
    }

    @Test
    void everyListedTargetGivesAnObjectThatRuns() {
        for (String target : Compiler.targets()) {
            assertThat(lanes(compile(Compiler.forTarget(target), kernel("k", ""))))
                    .as(target)
                    .isEqualTo(target.matches("gfx[6-9].*") ? 64 : 32);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        gfx90a        | +xnack,-sramecc          | ''
        gfx942        | ''                       | +dpp,-xnack
        gfx906        | +sramecc                 | +sramecc
        gfx1100       | +wavefrontsize64,+cumode | ''
        gfx1030       | ''                       | +cumode,+wavefrontsize64
        gfx1201       | ''                       | +cumode,-cumode
        gfx9-generic  | -xnack                   | ''
        gfx11-generic | ''                       | ''
        """)
    void modesReachTheObjectAsInLlvm(String target, String attributes, String features) {
        String ir = kernel("k", features);
        Compiler compiler = Compiler.forTarget(target).withAttributes(attributes);
        byte[] file = compile(compiler, ir);
        CodeObject ours = CodeObject.read(file);
        CodeObject theirs = CodeObject.read(LlvmTool.link(LlvmTool.LLC.bytes(
                ir.getBytes(UTF_8),
                "-mtriple=amdgcn-amd-amdhsa",
                "-mcpu=" + target,
                "-mattr=" + attributes,
                "-filetype=obj")));

        assertThat(ours.flags()).isEqualTo(theirs.flags());
        assertThat(ours.metadata().text("amdhsa.target"))
                .isEqualTo(theirs.metadata().text("amdhsa.target"));
        assertThat(lanes(file)).isEqualTo(theirs.kernel("k").metadata().wavefrontSize());
        for (Field field : List.of(Field.WAVEFRONT_SIZE32, Field.WORKGROUP_PROCESSOR_MODE)) {
            assertThat(ours.kernel("k").descriptor().get(field))
                    .isEqualTo(theirs.kernel("k").descriptor().get(field));
        }
    }

    @Test
    void aTargetIdSaysTheSameAsAttributes() {
        assertThat(compile(Compiler.forTarget("gfx90a:xnack+"), kernel("k", "")))
                .isEqualTo(compile(Compiler.forTarget("gfx90a").withAttributes("+xnack"), kernel("k", "")));
    }

    @Test
    void functionsMustAgreeOnXnack() {
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> compile(Compiler.forTarget("gfx942"), kernel("a", "+xnack") + kernel("b", "-xnack")))
                .withMessageContaining("k.ll:6:")
                .withMessageContaining("@b was built with -xnack, but the code object is for gfx942:xnack+");
    }

    @Test
    void aModulesOwnVersionComesFirst() {
        Compiler compiler = Compiler.forTarget("gfx1100").withCodeObjectVersion(4);
        String flag = "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 500}";
        assertThat(CodeObject.read(compile(compiler, "")).version()).isEqualTo(4);
        assertThat(CodeObject.read(compile(compiler, flag)).version()).isEqualTo(5);
        assertThatExceptionOfType(CompileException.class)
                .isThrownBy(() -> compile(Compiler.forTarget("gfx11-generic"), flag))
                .withMessageContaining("needs code object version 6");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        cypress        | ''               | the oldest targets are those of gfx6
        gfx1100:xnack+ | ''               | gfx1100 has no setting
        gfx942         | +wavefrontsize32 | gfx942 has no waves of 32 lanes
        gfx942         | xnack            | an attribute is + or -
        """)
    void refusesByName(String target, String attributes, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Compiler.forTarget(target).withAttributes(attributes))
                .withMessageContaining(cause);
    }
}
