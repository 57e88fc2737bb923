package wavesmith.compiler.fuzz;

/** The ways in which producers spell one program. A draft keeps its variables in plain stack slots. */
enum Dialect {
    OPTIMIZED,
    /** As IR that was written by hand, it does not declare its intrinsics. */
    BARE_PHIS,
    BARE_SLOTS,
    /** What clang gives to the optimizer. */
    CLANG,
    CLANG_O0,
    TINYGRAD;

    static Dialect random(Choices choose) {
        return choose.oneIn(3) ? OPTIMIZED : values()[choose.below(values().length)];
    }

    String spell(String draft) {
        return switch (this) {
            case OPTIMIZED -> Declarations.addedTo(SsaForm.of(draft), false);
            case BARE_PHIS -> SsaForm.of(draft);
            case BARE_SLOTS -> draft;
            case CLANG, CLANG_O0 -> Declarations.addedTo(ClangForm.of(draft, this == CLANG), false);
            case TINYGRAD -> Declarations.addedTo(TinygradForm.of(draft), true);
        };
    }
}
