package wavesmith.emulator.check;

import java.util.Locale;
import java.util.regex.Pattern;
import wavesmith.isa.Target;

/**
 * Code that some processors may get wrong although it looks right, and that other compilers may therefore write. Each row
 * names the processors and words the finding; docs/reference/errata.md has the sources.
 */
public enum Erratum {
    PAIR_PARITY(
            "gfx11[05].", "the halves read %s and %s, VGPRs of one parity, in the same position, so one may be stale"),
    PAIR_OVERWRITE("gfx120.", "the first half overwrites %s, which the second reads"),
    WIDE_PAIR("gfx125.", "beside a 64-bit operation, the second half may misread %s"),
    BESIDE_PRODUCT("gfx125.", "shares registers with %s; that needs %d VALU instructions in between, but has %d"),
    PAIR_AFTER_TRANS("gfx125.", "the pair overwrites a source of %s, which still runs"),
    PAIR_AFTER_DPP("gfx1150", "the pair may read %s before %s has written it"),
    WAVE64_SCALAR("gfx1[012]..", "in wave64 the first pass overwrites %s, which the second reads"),
    REVERSED_DPP("gfx.*", "with this reversed opcode, DPP moves the second source and not the first"),
    BYTE_FLOAT_ENCODING("gfx942", "the 32-bit encoding of this conversion is unreliable; use SDWA"),
    PACKED_FMA("gfx950", "with op_sel:[0,1,0] the low half's product is sometimes not added"),
    NIBBLE_OVERLAP("gfx950", "the result of this conversion must not overlap its source %s"),
    SHIFT64_AMOUNT("gfx90a|gfx9[45].", "a 64-bit shift misreads an amount in the wave's last VGPR"),
    IMAGE_ALIGNMENT("gfx90a", "an image address must start in an even VGPR, not in %s"),
    IMAGE_AFTER_EXEC("gfx103.", "an image instruction this long may hang right after %s; that needs s_nop"),
    IMAGE_IN_CLAUSE("gfx101.", "an image instruction with separate addresses is unpredictable in a clause"),
    BRANCH_DISTANCE("gfx101.", "a branch over exactly 63 words goes astray; that needs s_nop behind it"),
    FLAT_OFFSET("gfx101.", "a flat access ignores its offset if it goes to global memory"),
    PREFETCH_HANG("gfx101.", "s_inst_prefetch may hang the wave"),
    GATHER16_WIDTH("gfx90[024689c]", "a 16-bit gather counts as four result registers, but the wave has no v%d"),
    POINT_SAMPLE("gfx115[012]", "overwrites %s, which %s may still be loading; samples may return out of order"),
    ORDERED_COUNT_OVERLAP("gfx11..", "the result overwrites the source, so the instruction could not be replayed"),
    ORDERED_COUNT_WAIT("gfx11..", "%s needs a wait for lgkmcnt(0) next, and after that anything but s_endpgm"),
    PRIORITY_READ("gfx12..", "reads a state that %s has just set; that needs an instruction in between"),
    NEGATIVE_SCALAR_OFFSET("gfx(?!125).*", "the offsets of a scalar access must not add up to less than zero"),
    NEGATIVE_SCRATCH_OFFSET("gfx9..", "a negative offset from an SGPR causes a page fault"),
    UNALIGNED_SCRATCH_OFFSET("gfx10..", "a negative offset from a VGPR must be a multiple of 4"),
    UNEXTENDED_PC("gfx120.", "reads %s, which %s filled without the address's sign; that needs s_sext_i32_i16"),
    CLAUSE_LENGTH("gfx1[012]..", "a clause must have from 2 to %d instructions"),
    CLAUSE_TYPE("gfx1[012]..", "this instruction is of another type than %s, which starts its clause"),
    WIDE_STORE("gfx9[45].", "overwrites the data of %s; " + Erratum.WAIT_STATES),
    MIXED_ACCUMULATION("gfx90a|gfx9[45].", "accumulates on the result of the different %s; " + Erratum.WAIT_STATES),
    SINGLE_ACCUMULATION("gfx942", "accumulates on a part of the result of %s; " + Erratum.WAIT_STATES),
    DOUBLE_OVERWRITE("gfx950", "overwrites the result of %s; " + Erratum.WAIT_STATES),
    ZERO_FLAG_SOURCE("gfx9..", "reads a zero flag that %s sets; " + Erratum.WAIT_STATES),
    VECTOR_SKIP("gfx9..", "depends on MODE.VSKIP, which %s writes; " + Erratum.WAIT_STATES),
    /** A hazard of any member of a generic target but the first. */
    FAMILY_MEMBER("gfx.*", "on %s: %s");

    private static final String WAIT_STATES = "that needs %d wait states in between, but has %d";

    private final Pattern processors;
    private final String wording;

    Erratum(String processors, String wording) {
        this.processors = Pattern.compile(processors);
        this.wording = wording;
    }

    /** Returns the name that users see, such as {@code pair-parity}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    boolean affects(Target processor) {
        return processors.matcher(processor.name()).matches();
    }

    String describe(Object... details) {
        return "erratum " + label() + ": " + String.format(Locale.ROOT, wording, details);
    }
}
