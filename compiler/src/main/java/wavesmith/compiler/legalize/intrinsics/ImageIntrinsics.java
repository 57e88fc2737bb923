package wavesmith.compiler.legalize.intrinsics;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Packing;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/** The intrinsics {@code amdgcn.image.OPERATION.DIMENSION}. */
final class ImageIntrinsics {
    private static final String PREFIX = "amdgcn.image.";
    private static final String NO_RESULT = ".nortn";

    /** A kind of image, with its number in the hardware and the sizes of its address. */
    private record Dimension(String name, int number, int coordinates, int gradients, boolean isArray) {}

    private static final List<Dimension> DIMENSIONS = List.of(
            new Dimension("1d", 0, 1, 1, false),
            new Dimension("2d", 1, 2, 2, false),
            new Dimension("3d", 2, 3, 3, false),
            new Dimension("cube", 3, 3, 2, true),
            new Dimension("1darray", 4, 2, 1, true),
            new Dimension("2darray", 5, 3, 2, true),
            new Dimension("2dmsaa", 6, 3, 2, false),
            new Dimension("2darraymsaa", 7, 4, 2, true));

    /** What an intrinsic's name says; {@code arguments} counts the offset, bias and reference that lead the address. */
    private record Form(Opcode opcode, Dimension dimension, int arguments) {
        int dataOperands() {
            return !opcode.has(Trait.STORE) ? 0 : opcode.name().endsWith("cmpswap") ? 2 : 1;
        }

        /** All but atomics have a mask of channels between data and address. */
        int firstAddress() {
            return dataOperands() + (opcode.has(Trait.ATOMIC) ? 0 : 1);
        }

        int resource() {
            return firstAddress() + arguments + 2 * gradients() + coordinates();
        }

        /** What {@link IntrinsicCall#expect} checks. */
        String shape() {
            return (opcode.has(Trait.LOAD) ? "T:" : ":")
                    + "T".repeat(dataOperands())
                    + (opcode.has(Trait.ATOMIC) ? "" : "#")
                    + "*".repeat(resource() - firstAddress())
                    + (opcode.has(Trait.SAMPLER) ? "oq###" : "o##");
        }

        int gradients() {
            return opcode.has(Trait.GRADIENTS) ? dimension.gradients : 0;
        }

        int coordinates() {
            return (opcode.has(Trait.NO_COORDINATES) ? 0 : dimension.coordinates) + (opcode.has(Trait.LEVEL) ? 1 : 0);
        }
    }

    private final SizedBuilder code;
    private final CachePolicies policies;
    private final Map<String, Form> known = new HashMap<>();
    private final Map<String, String> shapes = new HashMap<>();

    ImageIntrinsics(SizedBuilder code, CachePolicies policies) {
        this.code = code;
        this.policies = policies;
    }

    boolean lower(IntrinsicCall call) {
        Form form = call.name().startsWith(PREFIX)
                ? known.computeIfAbsent(call.name(), name -> parse(name.replace(NO_RESULT, "")))
                : null;
        if (form == null) {
            return false;
        }
        if (!code.target().has(Feature.IMAGES)) {
            throw new Refusal(
                    code.location(),
                    "llvm." + call.name() + " needs image instructions, which " + code.target() + " does not have",
                    "compile for a target that has them, such as gfx1100; 'wavesmith targets' lists them");
        }
        if (call.name().endsWith(NO_RESULT)) {
            // A sample without a result only warms the cache.
            call.check(form.opcode.has(Trait.SAMPLER));
            call.expect(form.shape().substring(1));
        } else {
            lower(call, form);
        }
        return true;
    }

    private static @Nullable Form parse(String name) {
        int dot = name.lastIndexOf('.');
        String operation = name.substring(PREFIX.length(), Math.max(dot, PREFIX.length()));
        String spelled = switch (operation) {
            case "getlod" -> "get_lod";
            case "getresinfo" -> "get_resinfo";
            case "atomic.min.flt" -> "atomic_fmin";
            case "atomic.max.flt" -> "atomic_fmax";
            default -> operation.replace('.', '_');
        };
        Opcode opcode = Opcode.named("image_" + spelled);
        int arguments = 0;
        for (String word : operation.split("\\.", -1)) {
            arguments += word.equals("o") || word.equals("b") || word.equals("c") ? 1 : 0;
        }
        for (Dimension dimension : DIMENSIONS) {
            if (opcode != null && dimension.name.equals(name.substring(dot + 1))) {
                return new Form(opcode, dimension, arguments);
            }
        }
        return null;
    }

    private void lower(IntrinsicCall call, Form form) {
        Type type = checkedDataType(call, form, shapes.computeIfAbsent(call.name(), _ -> form.shape()));
        Opcode opcode = form.opcode;
        int data = form.dataOperands();
        int mask = opcode.has(Trait.ATOMIC) ? (1 << (data * type.dwords())) - 1 : (int) call.immediate(data) & 15;
        if (opcode.has(Trait.GATHER) && Integer.bitCount(mask) != 1) {
            throw call.refusal("must gather exactly one channel");
        }
        if (mask == 0 && data == 0 && !call.hasStatus()) {
            call.give(code.function().undef(SizedBuilder.sized(type)));
        } else {
            access(call, form, type, Math.max(mask, 1));
        }
    }

    private static Type checkedDataType(IntrinsicCall call, Form form, String shape) {
        Opcode opcode = form.opcode;
        boolean isAtomic = opcode.has(Trait.ATOMIC);
        boolean hasStatus = call.hasStatus() && form.dataOperands() == 0;
        call.expect(hasStatus ? "Tw" + shape.substring(1) : shape);
        long statusBits = call.immediate(call.count() - 2);
        if (statusBits >>> 2 != 0 || hasStatus != (statusBits != 0)) {
            throw call.refusal("must be a load with a second result of i32 exactly if its texfailctrl is 1, 2 or 3");
        }
        Type type = form.dataOperands() > 0 ? call.type(0) : call.loadedType();
        boolean hasForm = isShort(form, type) ? opcode.has(Trait.D16) : type.bits() % 32 == 0;
        if (!hasForm || type.dwords() > (isAtomic ? 2 : 4)) {
            throw call.malformed();
        }
        return type;
    }

    private static boolean isShort(Form form, Type data) {
        return data.scalar().bits() == 16 && !form.opcode.has(Trait.ATOMIC);
    }

    private void access(IntrinsicCall call, Form form, Type type, int mask) {
        boolean samples = form.opcode.has(Trait.SAMPLER);
        int resource = form.resource();
        int channels = form.opcode.has(Trait.GATHER) ? 4 : Integer.bitCount(mask);
        boolean isUnpacked = isShort(form, type) && code.target().has(Feature.UNPACKED_SHORT_TEXELS);
        int dwords = isShort(form, type) && !isUnpacked ? (channels + 1) / 2 : channels;
        boolean claimsAll = form.opcode.has(Trait.GATHER) && code.target().has(Feature.SHORT_GATHER_BUG);
        long status = statusBits(call, samples);
        int claimed = (claimsAll ? channels : dwords) + (status != 0 ? 1 : 0);
        Node data = switch (form.dataOperands()) {
            case 0 -> status != 0 ? TexelStatus.zeros(code, claimed) : code.none();
            case 1 ->
                resized(
                        isUnpacked ? call.unpackedHalves(0) : call.argument(0),
                        code.target().has(Feature.SHORT_STORE_BUG) ? channels : dwords);
            default -> code.tuple(call.argument(0), call.argument(1));
        };
        Node sampler = samples ? call.argument(resource + 1) : code.none();
        List<Node> sources = new ArrayList<>();
        Collections.addAll(sources, call.argument(resource), sampler, data);
        boolean isUnnormalized = samples
                ? call.immediate(resource + 2) != 0
                : !code.target().generation().atLeast(Generation.GFX12);
        long modifiers = addAddress(call, form, sources)
                | Modifiers.of(Modifiers.DMASK, mask)
                | dimensionBits(form.dimension)
                | (isShort(form, type) ? Modifiers.D16 : 0)
                | (isUnnormalized ? Modifiers.UNORM : 0)
                | status;
        if ((modifiers
                        & (Modifiers.A16 | Modifiers.D16)
                        & ~policies.rules().encodableModifiers(form.opcode, Encoding.FIXED))
                != 0) {
            throw call.absent();
        }
        Type result = form.opcode.has(Trait.LOAD) ? Type.dwords(claimed) : Type.VOID;
        Node node = code.machine(call.require(opcodeFor(call, form)), result, sources.toArray(new Node[0]));
        node.setModifiers(node.modifiers() | modifiers);
        policies.apply(call, node, 0);
        if (node.type().isVoid()) {
            return;
        }
        Node texel = code.extract(node, 0, dwords);
        Node value = isUnpacked
                ? code.tuple(Packing.pack(code, code.words(resized(texel, type.lanes())), 16))
                : resized(texel, type.dwords());
        if (call.hasStatus()) {
            call.givePair(value, status != 0 ? code.extract(node, dwords, 1) : code.i32(0));
        } else {
            call.give(value);
        }
    }

    /** Only a sampler warns of a level of detail. */
    private long statusBits(IntrinsicCall call, boolean samples) {
        long asked = call.immediate(call.count() - 2);
        return ((asked & 1) != 0 ? TexelStatus.modifier(code, call) : 0)
                | ((asked & 2) != 0 && samples ? Modifiers.LWE : 0);
    }

    private long dimensionBits(Dimension dimension) {
        if (!code.target().has(Feature.IMAGE_DIMENSION_FIELD)) {
            return dimension.isArray ? Modifiers.DA : 0;
        }
        return Modifiers.of(Modifiers.DIM, dimension.number);
    }

    private Node resized(Node value, int dwords) {
        int missing = dwords - value.type().dwords();
        return missing <= 0
                ? code.extract(value, 0, dwords)
                : code.tuple(value, code.function().undef(Type.dwords(missing)));
    }

    /** From gfx10 on, short gradients have opcodes of their own. */
    private int opcodeFor(IntrinsicCall call, Form form) {
        int first = form.firstAddress();
        if (form.gradients() == 0 || call.type(first + form.arguments).bits() != 16) {
            return form.opcode.id();
        }
        Opcode variant = Opcode.named(form.opcode.name() + "_g16");
        if (variant != null && code.target().has(variant)) {
            return variant.id();
        }
        if (call.type(first + form.arguments + 2 * form.gradients()).bits() != 16) {
            throw call.absent();
        }
        return form.opcode.id();
    }

    /** Gives the modifier that says whether the coordinates are short. */
    private long addAddress(IntrinsicCall call, Form form, List<Node> sources) {
        int next = form.firstAddress();
        for (int i = 0; i < form.arguments; i++) {
            next = addGroup(call, next, 1, sources);
        }
        next = addGroup(call, next, form.gradients(), sources);
        next = addGroup(call, next, form.gradients(), sources);
        addGroup(call, next, form.coordinates(), sources);
        return call.type(next).bits() == 16 ? Modifiers.A16 : 0;
    }

    /** Adds operands of one size, short ones in pairs, and gives the index of the next. */
    private int addGroup(IntrinsicCall call, int first, int count, List<Node> sources) {
        Node[] group = new Node[count];
        int bits = call.type(first).bits();
        for (int i = 0; i < count; i++) {
            if (call.type(first + i).bits() != bits || (bits != 16 && bits != 32)) {
                throw call.malformed();
            }
            group[i] = call.argument(first + i);
        }
        Collections.addAll(sources, Packing.pack(code, group, bits));
        return first + count;
    }
}
