package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/** The rules that tie a memory instruction's operands to each other and to its modifiers. */
final class MemoryCheck {
    private static final int FIRST_MULTISAMPLED_DIMENSION = 6;

    private MemoryCheck() {}

    /** Why an instruction whose operands are each legal is not; null if it is. */
    static @Nullable String problem(Target target, Instruction instruction) {
        Opcode opcode = instruction.opcode;
        Format format = opcode.format();
        boolean hasOffset = opcode.sourceCount() > 0 || (format == Format.DS && opcode.id() != Opcodes.DS_NOP);
        if (hasOffset ? !target.offsetFits(format, instruction.offset) : instruction.offset != 0) {
            return "the offset is out of range";
        }
        if (opcode.has(Trait.NEEDS_GDS) && !Modifiers.has(instruction.modifiers, Modifiers.GDS)) {
            return "the instruction needs the gds modifier";
        }
        if (target.has(Feature.TEMPORAL_HINTS) && !isTemporalHint(opcode, instruction.modifiers)) {
            return "there is no such temporal hint";
        }
        if (Modifiers.has(instruction.modifiers, Modifiers.SCALE_OFFSET) && !hasScalableOffset(instruction)) {
            return "there is no offset in a register to scale";
        }
        String problem = format == Format.TENSOR ? null : data(instruction);
        if (problem != null || opcode.sourceCount() == 0) {
            return problem;
        }
        return switch (format) {
            case SMEM -> scalar(target, instruction);
            case DS ->
                opcode.has(Trait.NEEDS_GDS)
                                && Operand.number(instruction.sources[0]) % target.tupleAlignment(Operand.VGPR, 2) != 0
                        ? "the register must have an even number"
                        : null;
            case FLAT, GLOBAL -> global(instruction);
            case TENSOR -> tensor(instruction.sources);
            case SCRATCH -> scratch(target, instruction.sources);
            case MUBUF, MTBUF -> buffer(instruction);
            case MIMG -> image(target, instruction);
            default -> null;
        };
    }

    static boolean isTemporalHint(Opcode opcode, long modifiers) {
        int hint = Modifiers.get(modifiers, Modifiers.TEMPORAL_HINT);
        if (opcode.has(Trait.ATOMIC)) {
            // A cascading atomic returns nothing, and needs the device's or the system's scope.
            return hint < 4 || (hint % 2 == 0 && Modifiers.get(modifiers, Modifiers.SCOPE) >= 2);
        }
        return hint < 7 || opcode.has(Trait.STORE);
    }

    private static boolean hasScalableOffset(Instruction instruction) {
        int[] sources = instruction.sources;
        return switch (instruction.opcode.format()) {
            case SMEM -> Operand.width(sources[0]) == 2;
            case SCRATCH -> sources[0] != Operand.NONE;
            default -> sources[0] != Operand.NONE && sources[1] != Operand.NONE;
        };
    }

    private static @Nullable String tensor(int[] groups) {
        return (groups[2] == Operand.NONE) == (groups[3] == Operand.NONE)
                ? null
                : "a descriptor has two groups or four";
    }

    private static @Nullable String data(Instruction instruction) {
        Format format = instruction.opcode.format();
        int result = instruction.defs.length > 0 ? instruction.defs[0] : Operand.NONE;
        if (MemoryShapes.hasResult(instruction.opcode, instruction.modifiers) != (result != Operand.NONE)) {
            return instruction.opcode.has(Trait.ATOMIC)
                    ? "an atomic has a result exactly when its return bit (glc, sc0) is set"
                    : "a load has either a result or the lds modifier";
        }
        int first = MemoryShapes.dataSource(format);
        int end = format == Format.MIMG ? Format.IMAGE_ADDRESS : instruction.sources.length;
        int previous = result;
        for (int i = first; i < end; i++) {
            int data = instruction.sources[i];
            if (data != Operand.NONE && previous != Operand.NONE) {
                if (Operand.kind(data) != Operand.kind(previous)) {
                    return "the data and the result must all be VGPRs or all be AGPRs";
                }
                if (format != Format.DS && !format.isFlatFamily() && Operand.number(data) != Operand.number(result)) {
                    return "the result must start at the register where the data starts";
                }
            }
            previous = data;
        }
        if (format == Format.SMEM && Operand.number(result) >= Operand.M0) {
            return "a scalar load cannot write M0 or EXEC";
        }
        return null;
    }

    private static @Nullable String scalar(Target target, Instruction instruction) {
        int[] sources = instruction.sources;
        if (target.has(Feature.ONE_SCALAR_OFFSET) && sources[1] != Operand.NONE && instruction.offset != 0) {
            return "the offset is a register or a number, but not both";
        }
        if (Operand.isNull(sources[0])
                || Operand.isNull(sources[1])
                || (sources.length > 2 && Operand.number(sources[2]) >= Operand.NULL)) {
            return "this register cannot be an operand of a scalar memory access";
        }
        return instruction.offset < 0 && Operand.width(sources[0]) == 4
                ? "the offset into a buffer cannot be negative"
                : null;
    }

    private static @Nullable String global(Instruction instruction) {
        int vector = instruction.sources[0];
        int scalar = instruction.sources[1];
        if (Operand.number(scalar) >= Operand.NULL) {
            return "this register cannot be a scalar address";
        }
        return vector == Operand.NONE || Operand.width(vector) == (scalar == Operand.NONE ? 2 : 1)
                ? null
                : "the vector address has one register with a scalar address, and two without";
    }

    private static @Nullable String scratch(Target target, int[] sources) {
        if (Operand.isNull(sources[1]) || Operand.number(sources[1]) == Operand.EXEC_HI) {
            return "this register cannot be a scalar address";
        }
        if (sources[0] == Operand.NONE && sources[1] == Operand.NONE && !target.has(Feature.SCRATCH_OFFSET_ONLY)) {
            return "the target needs a vector or a scalar address";
        }
        return sources[0] != Operand.NONE
                        && sources[1] != Operand.NONE
                        && !target.has(Feature.SCRATCH_VECTOR_AND_SCALAR)
                ? "the target takes a vector or a scalar address, but not both"
                : null;
    }

    private static @Nullable String buffer(Instruction instruction) {
        long modifiers = instruction.modifiers;
        if (Operand.isNull(instruction.sources[1])) {
            return "null is not a resource";
        }
        if (Modifiers.has(modifiers, Modifiers.ADDR64) && Modifiers.has(modifiers, Modifiers.OFFEN | Modifiers.IDXEN)) {
            return "addr64 goes with neither idxen nor offen";
        }
        if (Modifiers.has(modifiers, Modifiers.LDS) && Modifiers.has(modifiers, Modifiers.TFE)) {
            return "a load to LDS cannot have tfe";
        }
        return Operand.width(instruction.sources[0]) == MemoryShapes.bufferAddressWidth(modifiers)
                ? null
                : "the vector address has one register for each of idxen and offen";
    }

    private static @Nullable String image(Target target, Instruction instruction) {
        Opcode opcode = instruction.opcode;
        long modifiers = instruction.modifiers;
        int[] sources = instruction.sources;
        int mask = Modifiers.get(modifiers, Modifiers.DMASK);
        if (Operand.isNull(sources[0]) || Operand.isNull(sources[1])) {
            return "null is not a resource";
        }
        if (opcode.has(Trait.STORE)
                && Operand.width(sources[2]) != MemoryShapes.imageDataWidth(target, opcode, modifiers)) {
            return "the width of the data does not match dmask, d16 and tfe";
        }
        if (opcode.has(Trait.GATHER) && Integer.bitCount(mask) != 1) {
            return "dmask must select one channel";
        }
        if ((opcode.id() == Opcodes.IMAGE_MSAA_LOAD || opcode.id() == Opcodes.IMAGE_MSAA_LOAD_X)
                && Modifiers.get(modifiers, Modifiers.DIM) < FIRST_MULTISAMPLED_DIMENSION) {
            return "the image must be multisampled";
        }
        if (opcode.has(Trait.ATOMIC)) {
            boolean compares =
                    opcode.id() == Opcodes.IMAGE_ATOMIC_CMPSWAP || opcode.id() == Opcodes.IMAGE_ATOMIC_FCMPSWAP;
            if (mask != 3 && mask != (compares ? 15 : 1)) {
                return "dmask must cover exactly the atomic's data";
            }
        }
        boolean isOneTuple = sources.length == Format.IMAGE_ADDRESS + 1 && !target.has(Feature.LONG_MEMORY_ENCODINGS);
        return MemoryShapes.hasRayGroups(target, opcode) && !isOneTuple
                ? rayGroups(instruction)
                : imageAddresses(target, instruction);
    }

    private static @Nullable String rayGroups(Instruction instruction) {
        int[] widths = MemoryShapes.rayGroups(instruction.opcode, instruction.modifiers);
        boolean fits = instruction.sources.length == Format.IMAGE_ADDRESS + widths.length;
        for (int i = 0; fits && i < widths.length; i++) {
            fits = Operand.width(instruction.sources[Format.IMAGE_ADDRESS + i]) == widths[i];
        }
        return fits ? null : "the addresses do not have the widths of a ray's parts";
    }

    private static @Nullable String imageAddresses(Target target, Instruction instruction) {
        int[] sources = instruction.sources;
        int count = sources.length - Format.IMAGE_ADDRESS;
        int limit = MemoryShapes.maxAddresses(target, instruction.opcode);
        if (count > limit) {
            return "there are too many separate addresses";
        }
        int needed = MemoryShapes.imageAddressWidth(target, instruction.opcode, instruction.modifiers);
        int last = Operand.width(sources[sources.length - 1]);
        if (!target.has(Feature.IMAGE_DIMENSION_FIELD)) {
            return null;
        }
        for (int i = Format.IMAGE_ADDRESS; i < sources.length - 1; i++) {
            if (Operand.width(sources[i]) != 1) {
                return "only the last address can be a tuple";
            }
        }
        if (last > 1 && count > 1 && !target.endsImageAddressesWithTuple()) {
            return "a separate address cannot be a tuple";
        }
        if (last > 1 && count < limit && (count > 1 || target.has(Feature.LONG_MEMORY_ENCODINGS))) {
            return "the last address can be a tuple only when no more separate addresses fit";
        }
        return needed >= count && last == MemoryShapes.addressTupleWidth(needed - count + 1)
                ? null
                : "the number of address registers does not match dim and a16";
    }
}
