package wavesmith.isa;

/** How many registers the operands of a memory instruction have, where its modifiers decide that. */
public final class MemoryShapes {
    // By dimension: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array.
    private static final int[] COORDINATES = {1, 2, 3, 3, 2, 3, 3, 4};
    private static final int[] DERIVATIVES_PER_AXIS = {1, 2, 3, 2, 1, 2, 2, 2};
    private static final int LONGEST_EXACT_TUPLE = 12;

    private MemoryShapes() {}

    /** The index of the source that a store or atomic takes its data from, and that a d16 load ties. */
    public static int dataSource(Format format) {
        return format == Format.DS ? 1 : format.isBuffer() ? 3 : 2;
    }

    /** The width of a buffer instruction's vector address; 0 if it has none. */
    public static int bufferAddressWidth(long modifiers) {
        return Modifiers.has(modifiers, Modifiers.ADDR64)
                ? 2
                : Long.bitCount(modifiers & (Modifiers.OFFEN | Modifiers.IDXEN));
    }

    /** The width of an image instruction's data or result. */
    public static int imageDataWidth(Target target, Opcode opcode, long modifiers) {
        int channels = opcode.has(Trait.GATHER) ? 4 : Math.max(Long.bitCount(modifiers & Modifiers.DMASK), 1);
        boolean isPacked = Modifiers.has(modifiers, Modifiers.D16) && !target.has(Feature.UNPACKED_SHORT_TEXELS);
        return (isPacked ? (channels + 1) / 2 : channels) + statusWidth(modifiers);
    }

    /** The registers in all of an image instruction's addresses. On gfx9, whose encoding does not say, what LLVM assumes. */
    public static int imageAddressWidth(Target target, Opcode opcode, long modifiers) {
        if (opcode.has(Trait.BVH)) {
            int registers = 0;
            for (int width : rayGroups(opcode, modifiers)) {
                registers += width;
            }
            return registers;
        }
        if (!target.has(Feature.IMAGE_DIMENSION_FIELD)) {
            return opcode.properties.imageArguments() + (opcode.has(Trait.GRADIENTS) ? 2 : 1);
        }
        int dimension = Modifiers.get(modifiers, Modifiers.DIM);
        boolean halves = Modifiers.has(modifiers, Modifiers.A16);
        int components =
                (opcode.has(Trait.NO_COORDINATES) ? 0 : COORDINATES[dimension]) + (opcode.has(Trait.LEVEL) ? 1 : 0);
        int width = opcode.properties.imageArguments() + (halves ? (components + 1) / 2 : components);
        int derivatives = DERIVATIVES_PER_AXIS[dimension];
        if (opcode.has(Trait.GRADIENTS_16)) {
            return width + 2 * ((derivatives + 1) / 2);
        }
        return width + (opcode.has(Trait.GRADIENTS) ? 2 * derivatives : 0);
    }

    /** Whether an image opcode's separate addresses are its {@link #rayGroups}, rather than single registers. */
    public static boolean hasRayGroups(Target target, Opcode opcode) {
        return opcode.has(Trait.BVH) && target.generation().atLeast(Generation.GFX11);
    }

    /**
     * The widths of the parts of a ray test's address: node, extent, origin, direction and inverse direction, of which
     * a16 joins the last two. The tests of eight children take base, extent with mask, origin, direction and nodes.
     */
    public static int[] rayGroups(Opcode opcode, long modifiers) {
        int node = opcode.id() == Opcodes.IMAGE_BVH64_INTERSECT_RAY ? 2 : 1;
        return switch (opcode.id()) {
            case Opcodes.IMAGE_BVH_DUAL_INTERSECT_RAY -> new int[] {2, 2, 3, 3, 2};
            case Opcodes.IMAGE_BVH8_INTERSECT_RAY -> new int[] {2, 2, 3, 3, 1};
            default ->
                Modifiers.has(modifiers, Modifiers.A16) ? new int[] {node, 1, 3, 3} : new int[] {node, 1, 3, 3, 3};
        };
    }

    /** The width of the tuple that holds this many address registers. */
    public static int addressTupleWidth(int registers) {
        return registers > LONGEST_EXACT_TUPLE ? 16 : registers;
    }

    /** The most address operands of an image opcode. */
    public static int maxAddresses(Target target, Opcode opcode) {
        boolean sampled = opcode.has(Trait.SAMPLER) || opcode.has(Trait.GATHER);
        return target.maxImageAddresses() - (sampled && target.has(Feature.LONG_MEMORY_ENCODINGS) ? 1 : 0);
    }

    /** The width of a memory instruction's def 0, if it has one. */
    public static int resultWidth(Target target, Opcode opcode, long modifiers) {
        return opcode.format() == Format.MIMG && !opcode.has(Trait.BVH)
                ? imageDataWidth(target, opcode, modifiers)
                : opcode.def(0).width(target) + statusWidth(modifiers);
    }

    /** Whether a memory instruction with these modifiers writes registers. */
    public static boolean hasResult(Opcode opcode, long modifiers) {
        if (opcode.defCount() == 0 || Modifiers.has(modifiers, Modifiers.LDS)) {
            return false;
        }
        return !opcode.has(Trait.ATOMIC) || opcode.format() == Format.DS || Modifiers.has(modifiers, Modifiers.GLC);
    }

    private static int statusWidth(long modifiers) {
        return Modifiers.has(modifiers, Modifiers.TFE) ? 1 : 0;
    }

    /** Whether a load of an image or a buffer may write a status after its data. It does so only if it fails. */
    public static boolean reportsStatus(Opcode opcode, long modifiers) {
        Format format = opcode.format();
        return format == Format.MIMG
                ? Modifiers.has(modifiers, Modifiers.TFE | Modifiers.LWE)
                : format == Format.MUBUF && Modifiers.has(modifiers, Modifiers.TFE);
    }
}
