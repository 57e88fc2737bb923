package wavesmith.emulator.check;

import org.jspecify.annotations.Nullable;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Feature;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;

/** What may follow {@code s_clause}, from the section "Instruction Clauses" of the RDNA manuals. */
final class Clause {
    private final Errata errata;
    private final Target target;
    private int left;
    private @Nullable Step firstAccess;

    Clause(Errata errata) {
        this.errata = errata;
        this.target = errata.target();
    }

    void add(Step step) {
        if (left > 0) {
            left--;
            checkMember(step);
        } else if (step.isHint && step.stem.equals("clause")) {
            left = (step.instruction.offset & 63) + 1;
            firstAccess = null;
            // RDNA 3's manual allows 63, but LLVM stops at 32 there too.
            int longest =
                    target.generation().atLeast(Generation.GFX11) && !target.has(Feature.TRANSLATION_COUNTER) ? 32 : 63;
            if (left < 2 || left > longest) {
                errata.report(Erratum.CLAUSE_LENGTH, step, longest);
            }
        }
    }

    void end() {
        left = 0;
    }

    private void checkMember(Step step) {
        if (step.opcode.format() == Format.MIMG && step.instruction.sources.length > Format.IMAGE_ADDRESS + 1) {
            errata.report(Erratum.IMAGE_IN_CLAUSE, step);
        }
        if (firstAccess == null) {
            firstAccess = step.isMemory ? step : null;
        } else if (!step.isMemory && !mayStandBetween(step)) {
            throw new Fault("hazard: this instruction is not allowed in the memory clause that s_clause has opened");
        } else if (step.isMemory && !isAlike(firstAccess, step)) {
            errata.report(Erratum.CLAUSE_TYPE, step, firstAccess.get());
        }
    }

    /** RDNA 3's manual is the first to forbid s_waitcnt_depctr, and LLVM puts it in clauses on gfx10.1. */
    private boolean mayStandBetween(Step step) {
        return switch (step.stem) {
            case "nop", "set_vgpr_msb" -> true;
            case "waitcnt_depctr" -> !target.generation().atLeast(Generation.GFX11);
            default -> step.isHint;
        };
    }

    private boolean isAlike(Step first, Step second) {
        if (path(first) != path(second)) {
            return false;
        } else if (!first.opcode.format().isVectorMemory()
                || !target.generation().atLeast(Generation.GFX11)
                || target.has(Feature.TRANSLATION_COUNTER)) {
            return true;
        }
        return first.opcode.has(Trait.LOAD) == second.opcode.has(Trait.LOAD)
                && first.opcode.has(Trait.STORE) == second.opcode.has(Trait.STORE)
                && (!target.has(Feature.CLAUSES_OF_ONE_KIND) || Counting.isSameKind(first, second));
    }

    /** Returns one format for all those that may share a clause. */
    private Format path(Step step) {
        Format format = step.opcode.format();
        boolean isApart = (format == Format.FLAT && !target.has(Feature.TRANSLATION_COUNTER))
                || (format == Format.MIMG && target.has(Feature.CLAUSES_OF_ONE_KIND));
        return format.isVectorMemory() && !isApart ? Format.GLOBAL : format;
    }
}
