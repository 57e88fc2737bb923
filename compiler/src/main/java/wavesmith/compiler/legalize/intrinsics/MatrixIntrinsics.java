package wavesmith.compiler.legalize.intrinsics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/** The matrix multiplications, whose instructions are found by their names and the sizes of their operands. */
public final class MatrixIntrinsics {
    /** What an opcode's name may say, and an intrinsic's does not, about the number of blocks. */
    private static final List<String> BLOCKS = List.of("", "_2b", "_4b", "_16b");

    private static final int MAX_INPUT_TYPES = 2;

    private final SizedBuilder code;
    private final Map<String, Opcode> known = new HashMap<>();

    MatrixIntrinsics(SizedBuilder code) {
        this.code = code;
    }

    public static boolean covers(String intrinsic) {
        return intrinsic.startsWith("amdgcn.mfma.") || intrinsic.startsWith("amdgcn.wmma.") || isSparse(intrinsic);
    }

    private static boolean isSparse(String intrinsic) {
        return intrinsic.startsWith("amdgcn.smfmac.") || intrinsic.startsWith("amdgcn.swmmac.");
    }

    boolean lower(IntrinsicCall call) {
        if (!covers(call.name())) {
            return false;
        }
        if (call.name().startsWith("amdgcn.mfma.scale.")) {
            multiplySmallFloats(call);
        } else if (!DeepProducts.lower(code, call)) {
            multiply(call);
        }
        return true;
    }

    /** The formats of both factors are operands, and so are their scales, for which two constant zeros mean none. */
    private void multiplySmallFloats(IntrinsicCall call) {
        call.expect("T:**T###w#w");
        boolean isScaled = !call.argument(6).isConstant(0) || !call.argument(8).isConstant(0);
        String shape = call.name().substring("amdgcn.mfma.scale".length()).replace('.', '_');
        Opcode opcode = Opcode.named((isScaled ? "v_mfma_scale" : "v_mfma") + shape);
        if (opcode == null || call.type().dwords() != opcode.def(0).dwords()) {
            throw call.malformed();
        }
        call.require(opcode.id());
        Node a = smallFloats(call, 0);
        Node b = smallFloats(call, 1);
        Node c = call.argument(2);
        long formats = call.field(3, Modifiers.CBSZ) | call.field(4, Modifiers.BLGP);
        long bytes = scaleByte(call, 0) | scaleByte(call, 1);
        call.give(
                isScaled
                        ? code.modified(opcode.id(), formats | bytes, a, b, c, call.argument(6), call.argument(8))
                        : code.modified(opcode.id(), formats, a, b, c));
    }

    private static long scaleByte(IntrinsicCall call, int factor) {
        long index = call.field(5 + 2 * factor, Integer.BYTES - 1);
        return Long.expand(index, Modifiers.scaleByte(factor));
    }

    /** Two formats have 8 bits, the next two 6 and the last 4. A lane holds 32 elements, so as many dwords. */
    private Node smallFloats(IntrinsicCall call, int factor) {
        long format = call.immediate(3 + factor);
        int dwords = 8 - (int) (format & 6);
        if (format >>> 3 != 0 || format > 4 || call.type(factor).dwords() < dwords) {
            throw call.malformed();
        }
        return code.extract(call.argument(factor), 0, dwords);
    }

    private void multiply(IntrinsicCall call) {
        // Integer operands are each preceded by a flag that says whether they are signed.
        boolean hasSigns = call.count() > 0 && call.type(0).isBool();
        int[] matrices = hasSigns ? new int[] {1, 3, 4} : new int[] {0, 1, 2};
        boolean isSparse = isSparse(call.name());
        int firstOption = matrices[2] + (isSparse ? 2 : 1);
        if (call.count() < firstOption || !call.type().equals(call.type(matrices[2]))) {
            throw call.malformed();
        }
        Opcode opcode = known.get(call.fullName());
        if (opcode == null) {
            opcode = find(call, matrices);
            known.put(call.fullName(), opcode);
        }
        Node a = call.argument(matrices[0]);
        Node b = call.argument(matrices[1]);
        Node c = call.argument(matrices[2]);
        Node[] sources = isSparse ? new Node[] {a, b, index(call, firstOption - 1), c} : new Node[] {a, b, c};
        Node product = code.machine(opcode.id(), c.type(), sources);
        long signs = hasSigns ? call.field(0, Modifiers.neg(0)) | call.field(2, Modifiers.neg(1)) : 0;
        product.setModifiers(product.modifiers() | signs | options(call, firstOption, hasSigns));
        if (!call.name().endsWith(".tied")) {
            call.give(product);
            return;
        }
        // The half of each dword that the product does not fill is the accumulator's.
        Node filled = code.i32(Modifiers.has(product.modifiers(), Modifiers.opSel(2)) ? 0xffff0000L : 0xffff);
        Node[] words = code.words(product);
        for (int i = 0; i < words.length; i++) {
            words[i] = code.blend(filled, words[i], code.word(c, i));
        }
        call.giveWords(words);
    }

    private static Node index(IntrinsicCall call, int operand) {
        if (call.type(operand).dwords() != 1 || call.type(operand).isBool()) {
            throw call.malformed();
        }
        return call.argument(operand);
    }

    private long options(IntrinsicCall call, int first, boolean hasSigns) {
        int count = call.count() - first;
        if (code.target().has(Feature.AGPRS)) {
            if (count != (isSparse(call.name()) ? 2 : 3)) {
                throw call.malformed();
            }
            return call.field(first, Modifiers.CBSZ)
                    | call.field(first + 1, Modifiers.ABID)
                    | (count == 3 ? call.field(first + 2, Modifiers.BLGP) : 0);
        }
        boolean choosesHalf = !isSparse(call.name()) && call.type().scalar().bits() == 16;
        if (count != (hasSigns || choosesHalf ? 1 : 0)) {
            throw call.malformed();
        }
        return count == 0 ? 0 : call.field(first, hasSigns ? Modifiers.CLAMP : Modifiers.opSel(2));
    }

    /** The name goes on with family, result type, shape and input types; older ones join the last two. */
    private Opcode find(IntrinsicCall call, int[] matrices) {
        List<String> words = new ArrayList<>(List.of(call.fullName().split("\\.", -1)));
        if (words.size() < 5) {
            throw call.unknown();
        }
        String shape = words.get(4);
        int end = shape.lastIndexOf('x') + 1;
        while (end < shape.length() && Character.isDigit(shape.charAt(end))) {
            end++;
        }
        if (end < shape.length()) {
            words.add(5, shape.substring(end));
        }
        String stem = "v_" + words.get(2) + "_" + words.get(3) + "_" + shape.substring(0, end);
        boolean exists = false;
        boolean isOnTarget = false;
        for (int types = Math.min(MAX_INPUT_TYPES, words.size() - 5); types > 0; types--) {
            String inputs = "_" + String.join("_", words.subList(5, 5 + types));
            for (String blocks : BLOCKS) {
                for (String variant : List.of("", "_gfx12")) {
                    Opcode opcode = Opcode.named(stem + blocks + inputs + variant);
                    exists |= opcode != null;
                    if (opcode != null && code.target().has(opcode)) {
                        isOnTarget = true;
                        if (fits(call, matrices, opcode)) {
                            return opcode;
                        }
                    }
                }
            }
        }
        if (isOnTarget) {
            throw call.refusal("has no form with these operands on " + code.target() + " in waves of "
                    + code.target().waveSize());
        }
        throw exists ? call.absent() : call.unknown();
    }

    private boolean fits(IntrinsicCall call, int[] matrices, Opcode opcode) {
        Target target = code.target();
        return call.type(matrices[0]).bits() == 32 * opcode.source(0).width(target)
                && call.type(matrices[1]).bits() == 32 * opcode.source(1).width(target)
                && call.type().bits() == 32 * opcode.def(0).width(target);
    }
}
