package wavesmith.compiler.corpus;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.KernelDescriptor.Field;
import wavesmith.isa.object.KernelMetadata;

/** Compares what two objects for one module ask of the hardware and of a launcher, where a compiler has no choice. */
final class Contracts {
    /** The amounts that follow from the code, and the inputs that it may or may not read. The check covers these. */
    private static final Set<Field> CHOSEN = EnumSet.of(
            Field.GROUP_SEGMENT_FIXED_SIZE,
            Field.PRIVATE_SEGMENT_FIXED_SIZE,
            Field.ACCUM_OFFSET,
            Field.INST_PREF_SIZE,
            Field.VGPR_BLOCKS,
            Field.SGPR_BLOCKS,
            Field.ENABLE_PRIVATE_SEGMENT,
            Field.USES_DYNAMIC_STACK);

    private Contracts() {}

    static List<String> differences(byte[] ours, byte[] llvms, Target target) {
        CodeObject mine = CodeObject.read(ours);
        CodeObject theirs = CodeObject.read(llvms);
        List<String> differences = new ArrayList<>();
        compare("the ELF flags", mine.flags(), theirs.flags(), differences);
        for (CodeObject.Kernel expected : theirs.kernels()) {
            String name = expected.metadata().name();
            CodeObject.Kernel actual = Objects.requireNonNull(mine.kernel(name), name);
            for (Field field : Field.values()) {
                if (field.existsOn(target)
                        && !CHOSEN.contains(field)
                        && !field.name().matches("(USER|SYSTEM)_.GPR_.*")) {
                    compare(
                            name + ": " + field,
                            actual.descriptor().get(field),
                            expected.descriptor().get(field),
                            differences);
                }
            }
            compare(name + ": the launch", launch(actual.metadata()), launch(expected.metadata()), differences);
        }
        return differences;
    }

    private static List<Object> launch(KernelMetadata kernel) {
        return List.of(
                kernel.arguments().stream()
                        .filter(argument -> !argument.hidden())
                        .toList(),
                kernel.kernargSegmentAlignment(),
                kernel.maxFlatWorkgroupSize(),
                kernel.requiredWorkgroupSize(),
                kernel.uniformWorkgroupSize());
    }

    private static void compare(String what, Object ours, Object llvms, List<String> differences) {
        if (!ours.equals(llvms)) {
            differences.add(what + " is " + ours + ", but in LLVM's " + llvms);
        }
    }
}
