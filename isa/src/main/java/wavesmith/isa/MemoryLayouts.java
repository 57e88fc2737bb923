package wavesmith.isa;

import static wavesmith.isa.Layout.ACCUMULATOR_DATA;
import static wavesmith.isa.Layout.ADDRESS;
import static wavesmith.isa.Layout.ADDRESS_WORDS_SHIFT;
import static wavesmith.isa.Layout.BASE;
import static wavesmith.isa.Layout.DATA;
import static wavesmith.isa.Layout.DEF;
import static wavesmith.isa.Layout.HAS_IMMEDIATE;
import static wavesmith.isa.Layout.HAS_SCALAR_OFFSET;
import static wavesmith.isa.Layout.HAS_VECTOR_ADDRESS;
import static wavesmith.isa.Layout.OFFSET;
import static wavesmith.isa.Layout.OPCODE;
import static wavesmith.isa.Layout.SAMPLER;
import static wavesmith.isa.Layout.SCALAR_OFFSET;
import static wavesmith.isa.Layout.SECOND_DATA;
import static wavesmith.isa.Modifiers.A16;
import static wavesmith.isa.Modifiers.ADDR64;
import static wavesmith.isa.Modifiers.BUFFER_FORMAT;
import static wavesmith.isa.Modifiers.D16;
import static wavesmith.isa.Modifiers.DA;
import static wavesmith.isa.Modifiers.DIM;
import static wavesmith.isa.Modifiers.DLC;
import static wavesmith.isa.Modifiers.DMASK;
import static wavesmith.isa.Modifiers.GDS;
import static wavesmith.isa.Modifiers.GLC;
import static wavesmith.isa.Modifiers.IDXEN;
import static wavesmith.isa.Modifiers.LDS;
import static wavesmith.isa.Modifiers.LWE;
import static wavesmith.isa.Modifiers.OFFEN;
import static wavesmith.isa.Modifiers.R128;
import static wavesmith.isa.Modifiers.SC1;
import static wavesmith.isa.Modifiers.SCOPE;
import static wavesmith.isa.Modifiers.SLC;
import static wavesmith.isa.Modifiers.TEMPORAL_HINT;
import static wavesmith.isa.Modifiers.TFE;
import static wavesmith.isa.Modifiers.UNORM;

/** The bit layouts of memory instructions on one target. */
final class MemoryLayouts {
    /** The scalar address that means none on gfx9, and on gfx10 that a scratch access has no address at all. */
    static final int NO_ADDRESS = 0x7f;
    /** On gfx12, typed buffer instructions are those of the buffer format from this number up. */
    static final int FIRST_TYPED_NUMBER = 0x80;
    /** A field of the flat format, which has no sampler. */
    static final int SEGMENT = SAMPLER;

    /** Tensor copies have the image format, with SGPRs in four of its address fields. */
    static final Layout TENSOR = furtherAddresses(withPolicy12(0b110100), 72, 3)
            .modifier(Modifiers.NON_VOLATILE, 7)
            .constant(1, 0)
            .constant(1, 22)
            .constant(Operand.NULL, 56);

    final Layout scalar;
    final Layout lds;
    /** Flat, scratch and global accesses differ in a segment number, which is the field {@link #SEGMENT}. */
    final Layout flat;

    final Layout buffer;
    final Layout typedBuffer;
    final Layout image;
    /** Only on gfx12 does this differ from {@link #image}. */
    final Layout sampledImage;

    private final Target target;
    private final Generation generation;

    MemoryLayouts(Target target) {
        this.target = target;
        generation = target.generation();
        boolean isLong = target.has(Feature.LONG_MEMORY_ENCODINGS);
        scalar = scalar();
        lds = lds();
        flat = isLong ? flat12() : flat();
        buffer = isLong ? buffer12() : buffer();
        if (target.has(Feature.SCALED_OFFSETS)) {
            scalar.modifier(Modifiers.NON_VOLATILE, 20).modifier(Modifiers.SCALE_OFFSET, 56);
            flat.modifier(Modifiers.NON_VOLATILE, 7).modifier(Modifiers.SCALE_OFFSET, 48);
            buffer.modifier(Modifiers.NON_VOLATILE, 7);
        }
        typedBuffer = isLong ? buffer : typedBuffer();
        image = switch (generation) {
            case GFX6 -> image6();
            case GFX8 -> image6().modifier(D16, 63);
            case GFX9 -> image9();
            case GFX10 -> image10();
            case GFX11 -> image11();
            case GFX12 -> image12(0b110100).modifier(TFE, 55).field(ADDRESS + 4, 56, 8);
        };
        sampledImage = isLong
                ? image12(0b111001)
                        .modifier(TFE, 3)
                        .modifier(UNORM, 13)
                        .modifier(LWE, 40)
                        .field(SAMPLER, 55, 9)
                : image;
    }

    Layout of(Opcode opcode) {
        return switch (opcode.format()) {
            case SMEM -> scalar;
            case DS -> lds;
            case TENSOR -> TENSOR;
            case FLAT, GLOBAL, SCRATCH -> flat;
            case MUBUF -> buffer;
            case MTBUF -> typedBuffer;
            case MIMG -> opcode.has(Trait.SAMPLER) || opcode.has(Trait.GATHER) ? sampledImage : image;
            default -> throw new IllegalArgumentException(opcode + " does not access memory");
        };
    }

    static int segment(Format format) {
        return format == Format.FLAT ? 0 : format == Format.SCRATCH ? 1 : 2;
    }

    private Layout scalar() {
        if (target.has(Feature.SHORT_SCALAR_LOADS)) {
            return new Layout(1, 0b11000, 5)
                    .field(OFFSET, 0, 8)
                    .mode(HAS_IMMEDIATE, 8)
                    .part(BASE, 1, 9, 6)
                    .field(DATA, 15, 7)
                    .field(OPCODE, 22, 5);
        }
        Layout layout = new Layout(2, generation.atLeast(Generation.GFX10) ? 0b111101 : 0b110000, 6)
                .part(BASE, 1, 0, 6)
                .field(DATA, 6, 7)
                .field(SCALAR_OFFSET, 57, 7);
        if (generation.atLeast(Generation.GFX12)) {
            return layout.field(OPCODE, 13, 6)
                    .modifier(SCOPE, 21)
                    .modifier(GLC | SLC, 23)
                    .field(OFFSET, 32, 24);
        }
        layout.field(OPCODE, 18, 8).field(OFFSET, 32, 21);
        return switch (generation) {
            case GFX8, GFX9 ->
                layout.mode(HAS_SCALAR_OFFSET, 14).modifier(GLC, 16).mode(HAS_IMMEDIATE, 17);
            case GFX10 -> layout.modifier(DLC, 14).modifier(GLC, 16);
            default -> layout.modifier(DLC, 13).modifier(GLC, 14);
        };
    }

    private Layout lds() {
        Layout layout = new Layout(2, 0b110110, 6)
                .field(OFFSET, 0, 16)
                .field(ADDRESS, 32, 8)
                .field(DATA, 40, 8)
                .field(SECOND_DATA, 48, 8)
                .field(DEF, 56, 8);
        return switch (generation) {
            case GFX8, GFX9 -> layout.modifier(GDS, 16).field(OPCODE, 17, 8).mode(ACCUMULATOR_DATA, 25);
            case GFX6, GFX10, GFX11 -> layout.modifier(GDS, 17).field(OPCODE, 18, 8);
            case GFX12 -> layout.field(OPCODE, 18, 8);
        };
    }

    /** The bits that a ray test must have set, and that neither its text nor its {@link Instruction} shows. */
    long impliedModifiers(Opcode opcode) {
        boolean testsRay = opcode.format() == Format.MIMG && opcode.has(Trait.BVH);
        return testsRay ? (DMASK | R128 | UNORM) & image.modifierMask() : 0;
    }

    private Layout flat() {
        Layout layout = new Layout(2, 0b110111, 6)
                .field(OPCODE, 18, 7)
                .field(ADDRESS, 32, 8)
                .field(DATA, 40, 8)
                .field(BASE, 48, 7)
                .field(DEF, 56, 8);
        if (generation.atLeast(Generation.GFX11)) {
            return layout.field(OFFSET, 0, 13)
                    .modifier(DLC, 13)
                    .modifier(GLC | SLC, 14)
                    .field(SEGMENT, 16, 2)
                    .mode(HAS_VECTOR_ADDRESS, 55);
        }
        layout.modifier(GLC | SLC, 16);
        if (!generation.atLeast(Generation.GFX9)) {
            return layout;
        }
        layout.field(SEGMENT, 14, 2);
        if (generation.atLeast(Generation.GFX10)) {
            return layout.field(OFFSET, 0, 12).modifier(DLC, 12).modifier(LDS, 13);
        }
        layout.field(OFFSET, 0, 13).mode(ACCUMULATOR_DATA, 55);
        return target.has(Feature.SCOPE_CACHE_BITS)
                ? layout.mode(HAS_VECTOR_ADDRESS, 13).modifier(SC1, 25)
                : layout.modifier(LDS, 13);
    }

    private static Layout flat12() {
        return withPolicy12(0b111011)
                .field(BASE, 0, 7)
                .field(SEGMENT, 24, 2)
                .field(DEF, 32, 8)
                .mode(HAS_VECTOR_ADDRESS, 49)
                .field(DATA, 55, 8)
                .field(OFFSET, 72, 24);
    }

    private Layout buffer() {
        Layout layout = anyBuffer(0b111000);
        if (!generation.atLeast(Generation.GFX10)) {
            layout.field(OPCODE, 18, 7).modifier(LDS, 16).modifier(SLC, generation.atLeast(Generation.GFX8) ? 17 : 54);
            return target.has(Feature.SCOPE_CACHE_BITS) ? layout.modifier(SC1, 15) : layout;
        }
        layout.field(OPCODE, 18, 8);
        return generation.atLeast(Generation.GFX11) ? layout : layout.modifier(LDS, 16);
    }

    private Layout typedBuffer() {
        Layout layout = anyBuffer(0b111010).modifier(BUFFER_FORMAT, 19);
        if (target.has(Feature.SCOPE_CACHE_BITS)) {
            layout.modifier(SC1, 53);
        }
        return switch (generation) {
            case GFX6 -> layout.field(OPCODE, 16, 3).modifier(SLC, 54);
            case GFX8, GFX9 -> layout.field(OPCODE, 15, 4).modifier(SLC, 54);
            case GFX10 -> layout.field(OPCODE, 16, 3).part(OPCODE, 3, 53, 1);
            case GFX11, GFX12 -> layout.field(OPCODE, 15, 4);
        };
    }

    private Layout anyBuffer(int prefix) {
        Layout layout =
                withResource(prefix).field(OFFSET, 0, 12).modifier(GLC, 14).field(SCALAR_OFFSET, 56, 8);
        return switch (generation) {
            case GFX6 -> layout.modifier(OFFEN | IDXEN, 12).modifier(ADDR64, 15).modifier(TFE, 55);
            case GFX8, GFX9 -> statusOrAccumulator(layout.modifier(OFFEN | IDXEN, 12), 55);
            case GFX10 ->
                layout.modifier(OFFEN | IDXEN, 12)
                        .modifier(DLC, 15)
                        .modifier(SLC, 54)
                        .modifier(TFE, 55);
            default -> layout.modifier(SLC | DLC, 12).modifier(TFE, 53).modifier(OFFEN | IDXEN, 54);
        };
    }

    private static Layout buffer12() {
        return withResource12(0b110001)
                .field(SCALAR_OFFSET, 0, 7)
                .modifier(TFE, 22)
                .modifier(BUFFER_FORMAT, 55)
                .modifier(OFFEN | IDXEN, 62)
                .field(OFFSET, 72, 24);
    }

    private static Layout image6() {
        return earlyImage().modifier(DA, 14).modifier(R128, 15).modifier(TFE, 16);
    }

    private Layout image9() {
        return statusOrAccumulator(
                earlyImage().modifier(D16, 63).modifier(DA, 14).modifier(A16, 15), 16);
    }

    private static Layout image10() {
        Layout layout = earlyImage()
                .part(OPCODE, 7, 0, 1)
                .mode(3 << ADDRESS_WORDS_SHIFT, 1)
                .modifier(DIM, 3)
                .modifier(DLC, 7)
                .modifier(R128, 15)
                .modifier(TFE, 16)
                .modifier(A16, 62)
                .modifier(D16, 63);
        return furtherAddresses(layout, 64, 12);
    }

    private static Layout earlyImage() {
        return withResource(0b111100)
                .modifier(DMASK, 8)
                .modifier(UNORM, 12)
                .modifier(GLC, 13)
                .modifier(LWE, 17)
                .field(OPCODE, 18, 7)
                .modifier(SLC, 25)
                .part(SAMPLER, 2, 53, 5);
    }

    private static Layout image11() {
        Layout layout = withResource(0b111100)
                .mode(1 << ADDRESS_WORDS_SHIFT, 0)
                .modifier(DIM, 2)
                .modifier(UNORM, 7)
                .modifier(DMASK, 8)
                .modifier(SLC | DLC, 12)
                .modifier(GLC, 14)
                .modifier(R128 | A16 | D16, 15)
                .field(OPCODE, 18, 8)
                .modifier(TFE, 53)
                .modifier(LWE, 54)
                .part(SAMPLER, 2, 58, 5);
        return furtherAddresses(layout, 64, 4);
    }

    private static Layout image12(int prefix) {
        Layout layout = withResource12(prefix)
                .modifier(DIM, 0)
                .modifier(R128, 4)
                .modifier(D16, 5)
                .modifier(A16, 6)
                .modifier(DMASK, 22);
        return furtherAddresses(layout, 72, 3);
    }

    private static Layout furtherAddresses(Layout layout, int position, int count) {
        for (int i = 0; i < count; i++) {
            layout.field(ADDRESS + 1 + i, position + 8 * i, 8);
        }
        return layout;
    }

    /** Where memory instructions can use AGPRs, the bit that says so has displaced tfe. */
    private Layout statusOrAccumulator(Layout layout, int position) {
        return target.has(Feature.UNIFIED_REGISTER_FILE)
                ? layout.mode(ACCUMULATOR_DATA, position)
                : layout.modifier(TFE, position);
    }

    private static Layout withResource(int prefix) {
        return new Layout(2, prefix, 6).field(ADDRESS, 32, 8).field(DATA, 40, 8).part(BASE, 2, 48, 5);
    }

    private static Layout withResource12(int prefix) {
        return withPolicy12(prefix).field(DATA, 32, 8).field(BASE, 41, 9);
    }

    private static Layout withPolicy12(int prefix) {
        return new Layout(3, prefix, 6)
                .field(OPCODE, 14, 8)
                .modifier(SCOPE, 50)
                .modifier(TEMPORAL_HINT, 52)
                .field(ADDRESS, 64, 8);
    }
}
