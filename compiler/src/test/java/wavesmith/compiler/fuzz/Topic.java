package wavesmith.compiler.fuzz;

import java.util.List;

/**
 * A kind of construct that a kernel may use. Each kernel leaves out most of them, so that the others come thick enough to
 * meet (Groce et al., "Swarm Testing", ISSTA 2012).
 */
enum Topic {
    MEMORY(2, "@llvm.memcpy(ptr addrspace(3)"),
    ARRAYS(3, "@array0"),
    LANES(3, "ballot", "readfirstlane", "wave.reduce"),
    SHARED_CELLS(6, "%output, i32 " + Layout.SHARED),
    CALLS(4, " @f0("),
    RECORDS(4, "@llvm.lifetime.start"),
    VARIABLE_ARRAYS(8, "@llvm.stackrestore"),
    VARIADIC_CALLS(8, ", ...) "),
    TAIL_CALLS(10, "tail call"),
    WHOLE_WAVE(5, "wwm("),
    MATRICES(4, "mfma", "wmma"),
    INLINE_ASSEMBLY(8, " asm "),
    MASKED_ACCESSES(6, "@llvm.masked."),
    RARE_OPERATIONS(5, ".fix", "clmul", "interleave", "splice", "fp128"),
    SCALAR_DEMANDS(16, ScalarDemands.CALLEE),
    ENDINGS(8, "endpgm"),
    COMPUTED_GOTO(8, "indirectbr");

    /** There are so many kernels to one that may use it. */
    final int rarity;

    @SuppressWarnings("ImmutableEnumChecker") // The list cannot be changed.
    private final List<String> signs;

    Topic(int rarity, String... signs) {
        this.rarity = rarity;
        this.signs = List.of(signs);
    }

    boolean occursIn(String draft) {
        return signs.stream().anyMatch(draft::contains);
    }
}
