package wavesmith.isa.object;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** The 64 bytes that tell the hardware how to start a kernel's waves. */
public final class KernelDescriptor {
    public static final int SIZE = 64;

    /** Where the distance from the descriptor to the kernel's first instruction stands. */
    public static final int ENTRY_OFFSET_POSITION = 16;

    private static final int RESOURCE_3 = 11;
    private static final int RESOURCE_1 = 12;
    private static final int RESOURCE_2 = 13;
    private static final int PROPERTIES = 14;

    /** A bit field. Generations give some bits different meanings, so some fields overlap. */
    public enum Field {
        GROUP_SEGMENT_FIXED_SIZE(0, 0, 32),
        PRIVATE_SEGMENT_FIXED_SIZE(1, 0, 32),
        KERNARG_SIZE(2, 0, 32),

        /** Where accumulators start in a unified register file: the register's number over four, less one. */
        ACCUM_OFFSET(RESOURCE_3, 0, 6),
        TG_SPLIT(RESOURCE_3, 16, 1),
        SHARED_VGPR_COUNT(RESOURCE_3, 0, 4),
        INST_PREF_SIZE(RESOURCE_3, 4, 8),
        /** The named barriers of each workgroup, in fours. */
        NAMED_BARRIER_COUNT(RESOURCE_3, 14, 3),

        /** The vector registers granted, in the target's encoding granules, less one. */
        VGPR_BLOCKS(RESOURCE_1, 0, 6),
        /** The scalar registers granted, in eights, less one; zero where a wave always has them all. */
        SGPR_BLOCKS(RESOURCE_1, 6, 4),
        FLOAT_ROUND_MODE_32(RESOURCE_1, 12, 2),
        FLOAT_ROUND_MODE_16_64(RESOURCE_1, 14, 2),
        FLOAT_DENORM_MODE_32(RESOURCE_1, 16, 2),
        FLOAT_DENORM_MODE_16_64(RESOURCE_1, 18, 2),
        DX10_CLAMP(RESOURCE_1, 21, 1),
        ROUND_ROBIN_SCHEDULING(RESOURCE_1, 21, 1),
        IEEE_MODE(RESOURCE_1, 23, 1),
        FP16_OVERFLOW(RESOURCE_1, 26, 1),
        WORKGROUP_PROCESSOR_MODE(RESOURCE_1, 29, 1),
        MEMORY_ORDERED(RESOURCE_1, 30, 1),
        FORWARD_PROGRESS(RESOURCE_1, 31, 1),

        ENABLE_PRIVATE_SEGMENT(RESOURCE_2, 0, 1),
        SYSTEM_SGPR_PRIVATE_SEGMENT_WAVEFRONT_OFFSET(RESOURCE_2, 0, 1),
        /** Before gfx1250 the top bit is another, which the loader sets. */
        USER_SGPR_COUNT(RESOURCE_2, 1, 6),
        SYSTEM_SGPR_WORKGROUP_ID_X(RESOURCE_2, 7, 1),
        SYSTEM_SGPR_WORKGROUP_ID_Y(RESOURCE_2, 8, 1),
        SYSTEM_SGPR_WORKGROUP_ID_Z(RESOURCE_2, 9, 1),
        SYSTEM_SGPR_WORKGROUP_INFO(RESOURCE_2, 10, 1),
        /** The last dimension whose work item id is passed: 0 to 2. */
        SYSTEM_VGPR_WORKITEM_ID(RESOURCE_2, 11, 2),
        EXCEPTION_FP_IEEE_INVALID_OP(RESOURCE_2, 24, 1),
        EXCEPTION_FP_DENORM_SRC(RESOURCE_2, 25, 1),
        EXCEPTION_FP_IEEE_DIV_ZERO(RESOURCE_2, 26, 1),
        EXCEPTION_FP_IEEE_OVERFLOW(RESOURCE_2, 27, 1),
        EXCEPTION_FP_IEEE_UNDERFLOW(RESOURCE_2, 28, 1),
        EXCEPTION_FP_IEEE_INEXACT(RESOURCE_2, 29, 1),
        EXCEPTION_INT_DIV_ZERO(RESOURCE_2, 30, 1),

        USER_SGPR_PRIVATE_SEGMENT_BUFFER(PROPERTIES, 0, 1),
        USER_SGPR_DISPATCH_PTR(PROPERTIES, 1, 1),
        USER_SGPR_QUEUE_PTR(PROPERTIES, 2, 1),
        USER_SGPR_KERNARG_SEGMENT_PTR(PROPERTIES, 3, 1),
        USER_SGPR_DISPATCH_ID(PROPERTIES, 4, 1),
        USER_SGPR_FLAT_SCRATCH_INIT(PROPERTIES, 5, 1),
        USER_SGPR_PRIVATE_SEGMENT_SIZE(PROPERTIES, 6, 1),
        WAVEFRONT_SIZE32(PROPERTIES, 10, 1),
        USES_DYNAMIC_STACK(PROPERTIES, 11, 1),
        /** In dwords, as is the offset. */
        USER_SGPR_KERNARG_PRELOAD_LENGTH(PROPERTIES, 16, 7),
        USER_SGPR_KERNARG_PRELOAD_OFFSET(PROPERTIES, 23, 9);

        private final int word;
        private final int shift;
        private final int mask;

        Field(int word, int shift, int width) {
            this.word = word;
            this.shift = shift;
            this.mask = -1 >>> (32 - width);
        }

        public long largest(Target target) {
            boolean narrow = this == INST_PREF_SIZE && !target.generation().atLeast(Generation.GFX12);
            return Integer.toUnsignedLong(narrow ? mask >> 2 : mask);
        }

        public boolean existsOn(Target target) {
            Generation generation = target.generation();
            return switch (this) {
                case ACCUM_OFFSET, TG_SPLIT -> target.has(Feature.UNIFIED_REGISTER_FILE);
                case SHARED_VGPR_COUNT -> target.has(Feature.SHARED_VGPRS);
                case INST_PREF_SIZE -> generation.atLeast(Generation.GFX11);
                case DX10_CLAMP, IEEE_MODE -> target.has(Feature.IEEE_MODE_BITS);
                case ROUND_ROBIN_SCHEDULING -> generation.atLeast(Generation.GFX12);
                case NAMED_BARRIER_COUNT -> target.has(Feature.CLUSTERS);
                case WORKGROUP_PROCESSOR_MODE -> target.has(Feature.WORKGROUP_PROCESSOR);
                case MEMORY_ORDERED, FORWARD_PROGRESS -> generation.atLeast(Generation.GFX10);
                case FP16_OVERFLOW -> generation.atLeast(Generation.GFX9);
                case WAVEFRONT_SIZE32 -> target.has(Feature.WAVE32);
                case ENABLE_PRIVATE_SEGMENT -> target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
                case SYSTEM_SGPR_PRIVATE_SEGMENT_WAVEFRONT_OFFSET,
                        USER_SGPR_PRIVATE_SEGMENT_BUFFER,
                        USER_SGPR_FLAT_SCRATCH_INIT -> !target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
                case USER_SGPR_KERNARG_PRELOAD_LENGTH, USER_SGPR_KERNARG_PRELOAD_OFFSET ->
                    target.has(Feature.KERNARG_PRELOAD);
                default -> true;
            };
        }
    }

    private final int[] words = new int[SIZE / 4];

    /** A descriptor with every field zero. */
    public KernelDescriptor() {}

    /** What an {@code .amdhsa_kernel} block means where it is silent. */
    public static KernelDescriptor defaults(Target target) {
        KernelDescriptor descriptor = new KernelDescriptor();
        descriptor.set(Field.FLOAT_DENORM_MODE_16_64, 3);
        descriptor.set(Field.WAVEFRONT_SIZE32, target.waveSize() == 32);
        for (Field field : List.of(
                Field.SYSTEM_SGPR_WORKGROUP_ID_X,
                Field.DX10_CLAMP,
                Field.IEEE_MODE,
                Field.WORKGROUP_PROCESSOR_MODE,
                Field.MEMORY_ORDERED,
                Field.FORWARD_PROGRESS)) {
            descriptor.set(field, field.existsOn(target));
        }
        return descriptor;
    }

    public static KernelDescriptor from(byte[] bytes) {
        KernelDescriptor descriptor = new KernelDescriptor();
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer().get(descriptor.words);
        return descriptor;
    }

    public int get(Field field) {
        return (words[field.word] >>> field.shift) & field.mask;
    }

    public boolean has(Field field) {
        return get(field) != 0;
    }

    public void set(Field field, int value) {
        if ((value & ~field.mask) != 0) {
            throw new IllegalArgumentException(value + " does not fit in " + field);
        }
        words[field.word] = (words[field.word] & ~(field.mask << field.shift)) | (value << field.shift);
    }

    public void set(Field field, boolean value) {
        set(field, value ? 1 : 0);
    }

    /** Asks for at least these registers. The scalar count includes the target's {@link Target#extraSgprs}. */
    public void grant(Target target, int vectorRegisters, int sgprs) {
        set(Field.VGPR_BLOCKS, blocks(vectorRegisters, target.vgprEncodingGranule()));
        int asked = target.has(Feature.SGPR_INIT_BUG) ? Target.FIXED_SGPRS : sgprs;
        set(Field.SGPR_BLOCKS, target.sgprEncodingGranule() == 0 ? 0 : blocks(asked, target.sgprEncodingGranule()));
    }

    private static int blocks(int registers, int granule) {
        return Math.ceilDiv(Math.max(registers, 1), granule) - 1;
    }

    public int grantedVgprs(Target target) {
        return (get(Field.VGPR_BLOCKS) + 1) * target.vgprEncodingGranule();
    }

    /** The ordinary SGPRs that a wave may use. */
    public int grantedSgprs(Target target) {
        int granted = (get(Field.SGPR_BLOCKS) + 1) * target.sgprEncodingGranule();
        return granted == 0
                ? target.addressableSgprs()
                : Math.min(granted - target.extraSgprs(), target.addressableSgprs());
    }

    /** The bytes from the descriptor to the kernel's first instruction. Linking fills it in. */
    public long entryOffset() {
        int low = ENTRY_OFFSET_POSITION / 4;
        return ((long) words[low + 1] << 32) | Integer.toUnsignedLong(words[low]);
    }

    /** The user SGPRs that the enabled inputs and preloaded arguments fill. {@code USER_SGPR_COUNT} may be more. */
    public int filledUserSgprs() {
        int pointers = get(Field.USER_SGPR_DISPATCH_PTR)
                + get(Field.USER_SGPR_QUEUE_PTR)
                + get(Field.USER_SGPR_KERNARG_SEGMENT_PTR)
                + get(Field.USER_SGPR_DISPATCH_ID)
                + get(Field.USER_SGPR_FLAT_SCRATCH_INIT);
        return 4 * get(Field.USER_SGPR_PRIVATE_SEGMENT_BUFFER)
                + 2 * pointers
                + get(Field.USER_SGPR_PRIVATE_SEGMENT_SIZE)
                + get(Field.USER_SGPR_KERNARG_PRELOAD_LENGTH);
    }

    /** The SGPRs that hold a value when a wave starts, the wave's scratch offset of older targets aside. */
    public int initialSgprs() {
        return get(Field.USER_SGPR_COUNT)
                + get(Field.SYSTEM_SGPR_WORKGROUP_ID_X)
                + get(Field.SYSTEM_SGPR_WORKGROUP_ID_Y)
                + get(Field.SYSTEM_SGPR_WORKGROUP_ID_Z)
                + get(Field.SYSTEM_SGPR_WORKGROUP_INFO);
    }

    public byte[] toBytes() {
        Bytes bytes = new Bytes(SIZE);
        for (int word : words) {
            bytes.putInt(word);
        }
        return bytes.toArray();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof KernelDescriptor descriptor && Arrays.equals(words, descriptor.words);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(toBytes());
    }
}
