package wavesmith.emulator.inspect;

import java.util.function.Consumer;
import wavesmith.emulator.check.Allocation;
import wavesmith.emulator.check.DescriptorRules;
import wavesmith.emulator.check.InstructionErrata;
import wavesmith.emulator.check.RegisterOrigins;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.KernelDescriptor.Field;

/** Holds a kernel and its callees against what its descriptor grants. */
final class Grants {
    private final CodeObject.Kernel kernel;
    private final Routine own;
    private final Callees callees;
    private final Target target;

    Grants(CodeObject.Kernel kernel, Routine own, Callees callees) {
        this.kernel = kernel;
        this.own = own;
        this.callees = callees;
        this.target = own.target();
    }

    void check(Consumer<Defect> report) {
        String name = kernel.metadata().name();
        try {
            DescriptorRules.check(kernel, target);
            checkMemory(kernel.descriptor());
        } catch (Fault fault) {
            report.accept(new Defect(name, kernel.descriptorAddress(), null, fault.reason()));
        }
        Allocation allocation = Allocation.of(kernel.descriptor(), target).reserving(specialSgprs());
        for (Routine routine : callees.notYetHeldAgainst(allocation, own)) {
            InstructionErrata errata = new InstructionErrata(routine.errata());
            for (Step step : routine.graph().steps()) {
                try {
                    allocation.check(step);
                    errata.checkRoom(step, allocation);
                } catch (Fault fault) {
                    String caller = routine.isKernel() ? "" : "when called by " + name + ": ";
                    report.accept(new Defect(routine.name(), step.address, step, caller + fault.reason()));
                    break;
                }
            }
        }
        own.solve(new RegisterOrigins(kernel, target))
                .check((step, fault) -> report.accept(new Defect(name, step.address, step, fault.reason())));
    }

    /** A run reports these where they do harm. */
    private void checkMemory(KernelDescriptor descriptor) {
        long lds = Integer.toUnsignedLong(descriptor.get(Field.GROUP_SEGMENT_FIXED_SIZE));
        int scratch = descriptor.get(Field.PRIVATE_SEGMENT_FIXED_SIZE);
        if (lds > target.ldsBytes()) {
            throw new Fault("the kernel descriptor asks for %d bytes of LDS, but %s has %d"
                    .formatted(lds, target.name(), target.ldsBytes()));
        } else if (scratch > 0 && !descriptor.has(Field.ENABLE_PRIVATE_SEGMENT)) {
            throw new Fault(
                    "the kernel descriptor asks for %d bytes of scratch, but does not enable the private segment"
                            .formatted(scratch));
        }
    }

    /** Before gfx10, VCC lies in the last two SGPRs of the wave, and the flat scratch base four below it. */
    private int specialSgprs() {
        if (target.sgprEncodingGranule() == 0 || target.has(Feature.ARCHITECTED_FLAT_SCRATCH)) {
            return 0;
        }
        if (target.hasFlatAddresses() && callees.mayWrite(own, Operand.number(target.flatScratch()))) {
            return target.extraSgprs();
        }
        return callees.mayWrite(own, Operand.VCC_LO) ? 2 : 0;
    }
}
