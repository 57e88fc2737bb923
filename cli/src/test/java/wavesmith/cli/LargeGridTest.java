package wavesmith.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.emulator.Argument;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** However workgroups use each other's memory, several threads give the outcome that one gives. */
@Timeout(120)
class LargeGridTest {
    private static final int GROUPS = 300;

    /** Each workgroup hashes for a time that depends on its number, so that later ones overtake it. */
    private static final String KERNEL = """
        define amdgpu_kernel void @k(ptr addrspace(1) %data) {
        entry:
          %group = call i32 @llvm.amdgcn.workgroup.id.x()
          %own = getelementptr i32, ptr addrspace(1) %data, i32 %group
          %neighbour = getelementptr i32, ptr addrspace(1) %own, i32 1
          %odd = and i32 %group, 3
          %rounds = mul i32 %odd, 40
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          %old = phi i32 [%group, %entry], [%hash, %loop]
          %product = mul i32 %old, 31
          %hash = xor i32 %product, %i
          %next = add i32 %i, 1
          %more = icmp ult i32 %i, %rounds
          br i1 %more, label %loop, label %exit
        exit:
          BODY
          ret void
        }
        """;

    @Test
    void independentWorkgroups() {
        assertThat(outcomeOf("store i32 %hash, ptr addrspace(1) %own", GROUPS)).contains(" instructions");
    }

    @Test
    void eachReadsWhatTheOneBeforeWrote() {
        assertThat(outcomeOf("""
            %before = load volatile i32, ptr addrspace(1) %own
            %sum = add i32 %before, %hash
            store i32 %sum, ptr addrspace(1) %neighbour
            """, GROUPS + 1)).contains(" instructions");
    }

    @Test
    void eachReadsThroughTheScalarCacheWhatTheNextOverwrites() {
        assertThat(outcomeOf("""
            %constant = addrspacecast ptr addrspace(1) %neighbour to ptr addrspace(4)
            %after = load i32, ptr addrspace(4) %constant
            %sum = add i32 %after, %hash
            store i32 %sum, ptr addrspace(1) %own
            """, GROUPS + 1)).contains(" instructions");
    }

    @Test
    void atomicsComeInTheOrderOfTheGrid() {
        assertThat(outcomeOf("""
            %last = atomicrmw xchg ptr addrspace(1) %data, i32 %hash syncscope("agent") monotonic
            store i32 %last, ptr addrspace(1) %neighbour
            """, GROUPS + 1)).contains(" instructions");
    }

    @Test
    void theFirstFaultInTheGridIsReported() {
        assertThat(outcomeOf("store i32 %hash, ptr addrspace(1) %own", 203)).contains("wave 203: out of bounds");
    }

    @Test
    void theInstructionLimitIsExact() {
        Emulator emulator = load("store i32 %hash, ptr addrspace(1) %own");
        long needed = emulator.run(launch().arguments(Argument.buffer(new int[GROUPS])))
                .instructions();
        assertThat(outcomeOf(emulator, launch().instructionLimit(needed), GROUPS))
                .doesNotContain("limit");
        assertThat(outcomeOf(emulator, launch().instructionLimit(needed - 1), GROUPS))
                .contains("the limit of");
    }

    private static Launch launch() {
        return Launch.of("k").global(GROUPS).local(1);
    }

    private static Emulator load(String body) {
        Source source = Source.of("k.ll", KERNEL.replace("BODY", body));
        return Emulator.load(Compiler.forTarget("gfx1100").compile(source).codeObject());
    }

    private static String outcomeOf(String body, int words) {
        return outcomeOf(load(body), launch(), words);
    }

    private static String outcomeOf(Emulator emulator, Launch launch, int words) {
        String alone = run(emulator, launch.threads(1), words);
        for (int threads = 2; threads <= 5; threads++) {
            assertThat(run(emulator, launch.threads(threads), words)).isEqualTo(alone);
        }
        return alone;
    }

    private static String run(Emulator emulator, Launch launch, int words) {
        int[] data = new int[words];
        try {
            return emulator.run(launch.arguments(Argument.buffer(data))) + Arrays.toString(data);
        } catch (EmulationException e) {
            return e.getMessage() + Arrays.toString(data);
        }
    }
}
