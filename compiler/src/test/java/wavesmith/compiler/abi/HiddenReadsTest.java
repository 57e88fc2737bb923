package wavesmith.compiler.abi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;

class HiddenReadsTest {
    private static final List<String> SERVICES =
            List.of("hostcall_buffer", "multigrid_sync_arg", "heap_v1", "default_queue", "completion_action");

    private static final String MODULE = """
        target triple = "amdgcn-amd-amdhsa"
        declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
        declare ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
        declare i64 @elsewhere()
        define i64 @heap() noinline {
          %%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
          %%at = getelementptr i8, ptr addrspace(4) %%hidden, i64 96
          %%x = load i64, ptr addrspace(4) %%at
          ret i64 %%x
        }
        define i64 @outer() noinline {
          %%x = call i64 @heap()
          ret i64 %%x
        }
        define weak i64 @replaceable() noinline {
          ret i64 0
        }
        define amdgpu_kernel void @k(ptr addrspace(1) %%out, i64 %%n, ptr %%callee) {
          %%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
          %%own = call ptr addrspace(4) @llvm.amdgcn.kernarg.segment.ptr()
          %%at = getelementptr i8, ptr addrspace(4) %s
          %%x = %s
          store i64 %%x, ptr addrspace(1) %%out
          ret void
        }
        !llvm.module.flags = !{!0}
        !0 = !{i32 1, !"amdhsa_code_object_version", i32 %d00}
        """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        5 | %hidden, i64 8  | load i64, ptr addrspace(4) %at          | ''
        5 | %hidden, i64 80 | load i64, ptr addrspace(4) %at          | hostcall_buffer
        5 | %hidden, i64 80 | add i64 %n, 1                           | ''
        5 | %hidden, i64 92 | load i64, ptr addrspace(4) %at, align 4 | multigrid_sync_arg heap_v1
        4 | %hidden, i64 24 | load i64, ptr addrspace(4) %at          | hostcall_buffer
        4 | %hidden, i64 48 | load i64, ptr addrspace(4) %at          | multigrid_sync_arg
        5 | %hidden, i64 0  | call i64 @outer()                       | heap_v1
        5 | %hidden, i64 %n | load i64, ptr addrspace(4) %at          | all
        5 | %hidden, i64 8  | ptrtoint ptr addrspace(4) %at to i64    | all
        5 | %own, i64 104   | load i64, ptr addrspace(4) %at          | all
        5 | %hidden, i64 0  | call i64 %callee()                      | all
        5 | %hidden, i64 0  | call i64 @elsewhere()                   | all
        5 | %hidden, i64 0  | call i64 @replaceable()                 | all
        """)
    void aKernelListsTheServicesThatItMayRead(int version, String address, String use, String expected) {
        byte[] object = Compiler.forTarget("gfx1100")
                .relocatable()
                .compile(Source.of("k.ll", MODULE.formatted(address, use, version)))
                .codeObject();
        String text = new String(object, ISO_8859_1);
        assertThat(String.join(
                        " ",
                        SERVICES.stream()
                                .filter(name -> text.contains("hidden_" + name))
                                .toList()))
                .isEqualTo(expected.equals("all") ? String.join(" ", SERVICES) : expected);
    }
}
