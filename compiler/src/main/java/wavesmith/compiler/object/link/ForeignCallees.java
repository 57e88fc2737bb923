package wavesmith.compiler.object.link;

import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.compiler.layout.InitArrays;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/**
 * The registers that a kernel sets aside for the functions of other objects. No linker adds up what those use, so the
 * kernel gets all that a compiler may give to a function with the attributes of their declarations.
 */
final class ForeignCallees {
    private ForeignCallees() {}

    /**
     * What a kernel needs, given what it needs if no call leaves the program. The functions that it imports get their share
     * even if the kernel's largest workgroups then do not fit. Other copies of its own functions, and those that only a
     * pointer from the host can lead to, get what there is room for.
     */
    static Demand widen(Program program, Function kernel, Demand own) {
        Target target = kernel.target();
        Demand certain = own;
        Demand possible = Demand.NONE;
        for (Function function : program.functions()) {
            if (function.resources().isForeign() && function.isDefined()) {
                possible = possible.max(share(target, function.attributes(), false));
            } else if (function.resources().isForeign()) {
                certain = certain.max(share(target, function.attributes(), true));
            }
        }
        Demand generous = share(target, Attributes.DEFAULT, true);
        if (program.isRelocatable() && program.variables().stream().anyMatch(ForeignCallees::mayHoldCallee)) {
            certain = certain.max(generous);
        }
        if (certain.equals(own) && possible.equals(Demand.NONE) && !program.isRelocatable()) {
            return own;
        }
        Demand usual = share(target, Attributes.DEFAULT, false);
        int room = budget(target, kernel.attributes().maxWorkgroupSize());
        for (Demand wish : new Demand[] {possible, usual, generous}) {
            Demand both = certain.max(wish);
            certain = target.vectorRegisters(both.vgprs(), both.agprs()) <= room ? both : certain;
        }
        return certain.max(registers(target, 0, 0));
    }

    /** A variable of another object, such as a table of virtual functions, may lead to that object's functions. */
    private static boolean mayHoldCallee(Variable variable) {
        return !variable.isDefined() && !variable.isRetained() && !InitArrays.isBound(variable);
    }

    /** Whether a function needs more than the kernels of other objects set aside for it unasked. */
    static boolean exceedsUsualShare(Target target, Demand demand) {
        Demand share = share(target, Attributes.DEFAULT, true);
        return demand.vgprs() > share.vgprs() || demand.agprs() > share.agprs();
    }

    /**
     * LLVM gives a function half of a unified file for each kind of register, or all of it for VGPRs if its optimizer has
     * found that the function needs no AGPRs. A declaration that does not say which needs room for either split.
     */
    private static Demand share(Target target, Attributes attributes, boolean isDeclaration) {
        int budget = budget(target, attributes.maxWorkgroupSize());
        if (!target.has(Feature.UNIFIED_REGISTER_FILE)) {
            return registers(target, budget, budget);
        }
        String stated = attributes.get("amdgpu-agpr-alloc");
        if (stated == null) {
            return registers(target, isDeclaration ? budget : budget / 2, budget / 2);
        }
        // Our own functions keep to half of each kind, whatever they ask for.
        int agprs = leastAgprs(stated);
        int vgprs = Math.clamp(budget - agprs, budget / 2, Math.max(budget / 2, target.addressableVgprs()));
        return registers(target, vgprs, agprs == 0 ? budget - vgprs : Math.max(agprs, budget / 2));
    }

    /** The attribute's first number, in whole granules. */
    private static int leastAgprs(String attribute) {
        String first = attribute.split(",", 2)[0].strip();
        return first.matches("\\d{1,4}") ? (int) Type.alignUp(Integer.parseInt(first), 4) : 4;
    }

    private static Demand registers(Target target, int vgprs, int agprs) {
        return new Demand(
                target.usableSgprs(),
                Math.min(vgprs, target.addressableVgprs()),
                Math.min(agprs, target.addressableAgprs()),
                true,
                0,
                false,
                true);
    }

    /** The vector registers that each wave can have in workgroups of a size. */
    static int budget(Target target, int workgroupSize) {
        return target.simd().vgprBudget(Math.max(1, target.simd().minOccupancy(workgroupSize)));
    }
}
