package wavesmith.compiler.machine.finish;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

class CopyWaitsTest {
    private static final String MODULE = """
        @tile = external addrspace(3) global [0 x i8], align 16
        define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %from) {
          call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @tile, i32 4, i32 0, i32 0), COPY
          call void @llvm.amdgcn.sched.barrier(i32 0)
          %p = getelementptr i8, ptr addrspace(3) @tile, i32 %from
          %v = load i32, ptr addrspace(3) %p, READ
          store i32 %v, ptr addrspace(1) %out
          ret void
        }
        !0 = !{!"transfers"}
        !1 = !{!"copies", !0}
        !2 = !{!"reads", !0}
        !3 = !{!1}
        !4 = !{!2}
        """;

    @ParameterizedTest
    @CsvSource({
        "!alias.scope !3, !noalias !3, false",
        "!noalias !4, !alias.scope !4, false",
        "!alias.scope !3, !noalias !4, true",
        "!alias.scope !3, !alias.scope !4, true"
    })
    void aReadWaitsForACopyUnlessAScopeExcludesIt(String copy, String read, boolean waits) {
        List<String> texts = new ArrayList<>();
        Compiler.forTarget("gfx950")
                .printingAfter("waits", texts::add)
                .compile(Source.of("test.ll", MODULE.replace("COPY", copy).replace("READ", read)));
        String code = texts.getFirst();
        String between = code.substring(code.indexOf("global_load_lds"), code.indexOf("ds_read"));
        assertThat(between.contains("vmcnt(0)")).as(code).isEqualTo(waits);
    }

    @Test
    void aReadOfOneArrayLeavesTheLaterCopyToAnotherInFlight() {
        String assembly = Compiler.forTarget("gfx950").compileToAssembly(Source.of("test.ll", """
        @now = internal addrspace(3) global [64 x i32] poison
        @next = internal addrspace(3) global [64 x i32] poison
        define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %from) {
          call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %in, ptr addrspace(3) @now, i32 4, i32 0, i32 0)
          call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %out, ptr addrspace(3) @next, i32 4, i32 0, i32 0)
          call void @llvm.amdgcn.sched.barrier(i32 0)
          %p = getelementptr i32, ptr addrspace(3) @now, i32 %from
          %v = load i32, ptr addrspace(3) %p
          store i32 %v, ptr addrspace(1) %out
          ret void
        }
        """));
        assertThat(assembly.substring(0, assembly.indexOf("ds_read")))
                .contains("vmcnt(1)")
                .doesNotContain("vmcnt(0)");
    }
}
