package wavesmith.compiler.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.ir.Function;
import wavesmith.isa.Target;

class PassesTest {
    private static final String KERNEL = """
            define amdgpu_kernel void @k(ptr addrspace(1) %p) {
              store i32 1, ptr addrspace(1) %p
              ret void
            }
            """;

    @Test
    void aPassOutOfOrderIsRefused() {
        List<Pass> passes = new ArrayList<>(Passes.TABLE);
        List<String> names = passes.stream().map(Pass::name).toList();
        Collections.swap(passes, names.indexOf("select"), names.indexOf("schedule"));
        assertThatIllegalStateException()
                .isThrownBy(() -> Passes.inOrder(passes.toArray(Pass[]::new)))
                .withMessage("schedule needs stage MACHINE, but comes at SIZED");
    }

    @Test
    void eachPassFindsTheStageThatTheTableNames() {
        List<String> seen = new ArrayList<>();
        Observer observer = new Observer() {
            @Override
            public Runnable before(Pass pass, Function function) {
                if (pass instanceof Pass.OnFunction) {
                    assertThat(function.stage()).as(pass.name()).isEqualTo(pass.needs());
                    seen.add(pass.name());
                }
                return () -> {};
            }
        };
        new Driver(Target.named("gfx1100"), Options.DEFAULT, 1, List.of(observer))
                .compile(KERNEL.getBytes(StandardCharsets.UTF_8));
        assertThat(seen).contains("legalize", "allocate-scalars");
    }

    @Test
    void physicalCodeIsPrintedAfterAFinishingStep() {
        StringBuilder text = new StringBuilder();
        var _ = Compiler.forTarget("gfx1100")
                .printingAfter("waits", text::append)
                .compile(Source.of("k.ll", KERNEL));
        assertThat(text).startsWith("; after waits\nk:\n").contains("s_waitcnt lgkmcnt(0)");
    }
}
