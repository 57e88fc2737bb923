package wavesmith.compiler.link;

import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.regalloc.Budget;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * The registers that a kernel sets aside for the functions of other objects. No linker adds up what those use, so the
 * kernel gets all that a compiler may give to a function with the attributes of their declarations.
 */
final class ForeignCallees {
    private ForeignCallees() {}

    /** What a kernel needs, given what it needs if no call leaves the program. */
    static Demand widen(Program program, Function kernel, Demand own) {
        Target target = kernel.target();
        boolean isUnified = target.has(Feature.UNIFIED_REGISTER_FILE);
        int vgprs = 0;
        int agprs = 0;
        for (Function function : program.functions()) {
            if (function.resources().isForeign()) {
                int budget = Budget.vectorRegisters(function);
                vgprs = Math.max(vgprs, Budget.vgprs(function));
                agprs = Math.max(agprs, !isUnified ? budget : Budget.mayUseUnifiedAgprs(function) ? budget / 2 : 0);
            }
        }
        if (vgprs == 0 && !program.isRelocatable()) {
            return own;
        }
        // A pointer may lead to a function that is not declared here. Where there is room, allow for both of its
        // splits.
        int usual = Math.min(vectorBudget(target, target.maxWorkgroupSize()), target.addressableVgprs());
        int usualAgprs = isUnified ? usual / 2 : usual;
        int room = vectorBudget(target, kernel.attributes().maxWorkgroupSize());
        if (target.vectorRegisters(Math.max(usual, vgprs), Math.max(usualAgprs, agprs)) <= room) {
            vgprs = Math.max(usual, vgprs);
            agprs = Math.max(usualAgprs, agprs);
        } else if (vgprs == 0) {
            vgprs = agprs = usualAgprs;
        }
        agprs = Math.min(agprs, isUnified ? room - (int) Type.alignUp(own.vgprs(), 4) : room);
        agprs = Math.max(own.agprs(), Math.min(agprs, target.addressableAgprs()));
        vgprs = Math.min(vgprs, isUnified ? (room - agprs) & -4 : room);
        return own.max(new Demand(target.addressableSgprs(), vgprs, agprs, true, 0, false, true));
    }

    private static int vectorBudget(Target target, int workgroupSize) {
        return target.vgprBudget(Math.max(1, target.minOccupancy(workgroupSize)));
    }
}
