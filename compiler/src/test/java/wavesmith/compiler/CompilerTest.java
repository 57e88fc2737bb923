package wavesmith.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import wavesmith.compiler.ir.Refusal;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelMetadata;

class CompilerTest {
    @Test
    void resourcesAreThoseOfTheObject() {
        Compilation compilation = Compiler.forTarget("gfx942").compile(Source.of("k.ll", """
            @tile = addrspace(3) global [8192 x i32] poison
            define amdgpu_kernel void @k(i32 %i) "amdgpu-flat-work-group-size"="1,256" {
              %array = alloca [100 x i32], addrspace(5)
              %own = getelementptr i32, ptr addrspace(5) %array, i32 %i
              store volatile i32 1, ptr addrspace(5) %own
              store volatile i32 2, ptr addrspace(3) @tile
              call void asm sideeffect "", "~{v40},~{a9}"()
              ret void
            }
            """));
        KernelResources kernel = compilation.kernels().getFirst();
        KernelMetadata metadata =
                CodeObject.read(compilation.codeObject()).kernels().getFirst().metadata();

        assertThat(kernel.name()).isEqualTo("k");
        assertThat(kernel.vgprs()).isEqualTo(41);
        assertThat(kernel.agprs()).isEqualTo(10).isEqualTo(metadata.agprCount());
        assertThat(metadata.vgprCount()).isEqualTo(44 + 10);
        assertThat(kernel.sgprs()).isEqualTo(metadata.sgprCount());
        assertThat(kernel.ldsBytes()).isEqualTo(32768).isEqualTo(metadata.groupSegmentFixedSize());
        assertThat(kernel.scratchBytes()).isEqualTo(400).isEqualTo(metadata.privateSegmentFixedSize());
        assertThat(kernel.usesDynamicStack()).isFalse();
        assertThat(kernel.occupancy()).isEqualTo(2);
    }

    @Test
    void anEmptyModuleGivesAnObjectWithoutKernels() {
        Compilation compilation = Compiler.forTarget("gfx1100").compile(Source.of("empty.ll", ""));
        assertThat(CodeObject.read(compilation.codeObject()).kernels()).isEmpty();
    }

    @Test
    void anUnknownTargetIsToldTheKnownOnes() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Compiler.forTarget("sm_90"))
                .withMessageContainingAll("unknown target 'sm_90'", "gfx1100");
    }

    @Test
    void anErrorCountsCharactersAndShowsItsLine() {
        Source source = Source.of("a.ll", "first\r\n\t@\"é\" = wrong\u001b\r\nlast");
        CompileException error = new CompileException(source, new Refusal(16, "it is wrong", "put it right"));

        assertThat(error.file()).isEqualTo("a.ll");
        assertThat(error.line()).isEqualTo(2);
        assertThat(error.column()).isEqualTo(9);
        assertThat(error.reason()).isEqualTo("it is wrong");
        assertThat(error).hasMessage("""
            a.ll:2:9: error: it is wrong
              @"é" = wrong?
                     ^
              note: put it right\
            """);
    }

    @Test
    void anErrorShowsNothingOfABinaryFile() {
        assertThat(new CompileException(Source.of("a.o", "\u007fELF\0\0"), new Refusal(0, "no")))
                .hasMessage("a.o:1:1: error: no");
    }

    @Test
    void anErrorShowsOnlyPartOfALongLine() {
        Source source = Source.of("a.ll", "a".repeat(1000) + "!" + "b".repeat(1000));
        assertThat(new CompileException(source, new Refusal(1000, "no")))
                .hasMessage("a.ll:1:1001: error: no\n  ..." + "a".repeat(60) + "!" + "b".repeat(59) + "...\n"
                        + " ".repeat(65) + "^");
    }
}
