package wavesmith.compiler.legalize.intrinsics;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Slot;
import wavesmith.isa.SlotType;
import wavesmith.isa.Trait;

/** One call of a matrix product of gfx125x. Its operands come in one order, of which each intrinsic has a part. */
final class DeepProducts {
    private static final Pattern NAME = Pattern.compile(
            "llvm\\.amdgcn\\.((?:wmma|swmmac)(?:\\.scale(?:16)?)?\\.\\w+\\.\\d+x16x\\d+(?:\\.[fb][pf]8\\.[fb][pf]8|\\.\\w+)).*");

    private final SizedBuilder code;
    private final IntrinsicCall call;
    private final Opcode opcode;
    private int next;
    private long modifiers;

    private DeepProducts(SizedBuilder code, IntrinsicCall call, Opcode opcode) {
        this.code = code;
        this.call = call;
        this.opcode = opcode;
    }

    /** Returns false for the products that older targets have. */
    static boolean lower(SizedBuilder code, IntrinsicCall call) {
        Matcher name = NAME.matcher(call.fullName());
        Opcode opcode = code.target().has(Feature.MATRIX_REUSE) && name.matches()
                ? Opcode.named("v_" + name.group(1).replace('.', '_'))
                : null;
        if (opcode == null) {
            return false;
        }
        call.require(opcode.id());
        new DeepProducts(code, call, opcode).multiply();
        return true;
    }

    private void multiply() {
        boolean isSparse = opcode.tiedSource() >= 0;
        boolean isInteger = opcode.has(Trait.CLAMP);
        Node[] sources = new Node[opcode.sourceCount()];
        sources[0] = factor(0);
        sources[1] = factor(1);
        if (!isSparse && !isInteger) {
            long signs = call.field(take(), 3);
            modifiers |= ((signs & 1) != 0 ? Modifiers.neg(2) : 0) | ((signs & 2) != 0 ? Modifiers.negHi(2) : 0);
        }
        int sum = opcode.accumulatorSource();
        sources[sum] = call.source(take(), isSparse ? opcode.def(0) : opcode.source(sum));
        if (isSparse) {
            sources[2] = index();
        }
        for (int factor = 0; factor < 2 && opcode.has(Trait.SCALED); factor++) {
            modifiers |= call.field(take(), factor == 0 ? Modifiers.opSel(0) : Modifiers.opSelHi(0));
            modifiers |= call.field(take(), factor == 0 ? Modifiers.SCALE_FORMAT_A : Modifiers.SCALE_FORMAT_B);
            sources[3 + factor] = call.source(take(), opcode.source(3 + factor));
        }
        // The hints that a factor is used again hold only for one order of instructions, so they are dropped.
        next += next == call.count() ? 0 : 2;
        modifiers |= isInteger && next < call.count() ? call.field(take(), Modifiers.CLAMP) : 0;
        call.check(next == call.count() && IntrinsicCall.fits(call.type(), opcode.def(0)));
        call.give(code.modified(opcode.id(), modifiers, sources));
    }

    private int take() {
        call.check(next < call.count());
        return next++;
    }

    /** Before a factor may come its format, or a flag that negates it or says that it is signed. */
    private Node factor(int source) {
        if (opcode.has(Trait.CHOSEN_FORMATS)) {
            modifiers |= call.field(take(), source == 0 ? Modifiers.CBSZ : Modifiers.BLGP);
            int dwords = opcode.chosenWidth(modifiers, source);
            int operand = take();
            call.check(dwords > 0 && call.type(operand).dwords() >= dwords);
            return code.extract(call.argument(operand), 0, dwords);
        }
        Slot slot = opcode.source(source);
        if (next < call.count() && call.type(next).isBool() && call.immediate(take()) != 0) {
            call.check(slot.takesSignModifiers());
            modifiers |= Modifiers.neg(source)
                    | (slot.type() == SlotType.PACKED_F16 || slot.type() == SlotType.PACKED_BF16
                            ? Modifiers.negHi(source)
                            : 0);
        }
        return call.source(take(), slot);
    }

    /** LLVM lets an index be narrower than its register. */
    private Node index() {
        int operand = take();
        int dwords = opcode.source(2).dwords();
        Type type = call.type(operand);
        call.check(type.bits() >= Short.SIZE && type.dwords() <= dwords);
        Node index = type.bits() < Integer.SIZE
                ? code.zeroExtend(call.argument(operand), type.bits())
                : call.argument(operand);
        return type.dwords() < dwords ? code.tuple(index, code.i32(0)) : index;
    }
}
