package wavesmith.compiler.legalize.intrinsics;

import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Trait;

/** The amdgcn intrinsics that convert to and from floating-point formats of 4, 6 and 8 bits, or that round at random. */
final class SmallFloatIntrinsics {
    private static final String PREFIX = "llvm.amdgcn.";
    private static final String OF_SCALES = ".e5m3";
    private static final long SOURCE_BYTE = Modifiers.opSel(0) | Modifiers.opSel(1);
    private static final long RESULT_BYTE = Modifiers.opSel(2) | Modifiers.OP_SEL_DEF;

    private final SizedBuilder code;

    SmallFloatIntrinsics(SizedBuilder code) {
        this.code = code;
    }

    boolean lower(IntrinsicCall call) {
        String name = call.fullName().substring(PREFIX.length());
        switch (name) {
            case "cvt.f32.fp8", "cvt.f32.bf8" -> fromPart(call, "w:w#", 8);
            case "cvt.pk.f32.fp8", "cvt.pk.f32.bf8" -> fromPart(call, "d:w#", 16);
            case "cvt.pk.fp8.f32", "cvt.pk.bf8.f32" -> intoPart(call, Modifiers.OP_SEL_DEF);
            case "cvt.sr.fp8.f32", "cvt.sr.bf8.f32" -> intoPart(call, RESULT_BYTE);
            case "cvt.f32.fp8.e5m3" -> fromPart(call, "w:w#", 8);
            case "cvt.f16.fp8", "cvt.f16.bf8" -> fromPart(call, "h:w#", 8);
            case "cvt.pk.fp8.f32.e5m3" -> intoPart(call, Modifiers.OP_SEL_DEF);
            case "cvt.sr.fp8.f32.e5m3", "cvt.sr.fp8.f16", "cvt.sr.bf8.f16" -> intoPart(call, RESULT_BYTE);
            case "cvt.pk.f16.fp8",
                    "cvt.pk.f16.bf8",
                    "cvt.pk.fp8.f16",
                    "cvt.pk.bf8.f16",
                    "cvt.sr.pk.f16.f32",
                    "cvt.sr.pk.bf16.f32",
                    "cvt.sr.f16.f32",
                    "cvt.sr.bf16.f32" -> withSelectors(call, opcodeOf(call));
            default -> {
                if (name.startsWith("cvt.scale.pk")) {
                    withChosenScale(call, opcodeOf(call));
                } else if (name.startsWith("cvt.scalef32.")) {
                    withSelectors(call, opcodeOf(call));
                } else {
                    return false;
                }
            }
        }
        return true;
    }

    /** Each of these intrinsics is named like its instruction. */
    private static Opcode opcodeOf(IntrinsicCall call) {
        Opcode opcode = Opcode.named("v_"
                + call.fullName()
                        .substring(PREFIX.length())
                        .replace(OF_SCALES, "")
                        .replace('.', '_'));
        if (opcode == null) {
            throw call.absent();
        }
        return Opcode.of(call.require(opcode.id()));
    }

    /** The clamp bit asks for the unsigned format of scales. */
    private static long formatBit(IntrinsicCall call) {
        if (!call.fullName().endsWith(OF_SCALES)) {
            return 0;
        }
        call.require(Opcodes.V_CVT_SCALE_PK8_F32_FP8);
        return Modifiers.CLAMP;
    }

    /** The scale comes from another lane, which the last operand chooses. */
    private void withChosenScale(IntrinsicCall call, Opcode opcode) {
        call.expect("T:*w#");
        call.check(IntrinsicCall.fits(call.type(), opcode.def(0)));
        Node values = code.modified(
                opcode.id(), call.field(2, Modifiers.OP_SEL), call.source(0, opcode.source(0)), call.argument(1));
        values.addFlags(Flags.DIVERGENT | Flags.CONVERGENT);
        call.give(values);
    }

    private void fromPart(IntrinsicCall call, String shape, int bits) {
        call.expect(shape);
        call.give(code.modified(
                opcodeOf(call).id(),
                formatBit(call),
                code.lshr(call.argument(0), (int) (bits * call.immediate(1)) & 31)));
    }

    /** Writes the part of the third operand that the fourth selects. */
    private void intoPart(IntrinsicCall call, long selector) {
        call.expect(call.fullName().endsWith("f16") ? "w:hww#" : "w:www#");
        call.give(code.modified(
                opcodeOf(call).id(),
                call.field(3, selector) | formatBit(call),
                call.argument(0),
                call.argument(1),
                call.argument(2)));
    }

    /** The size of the result or of the source, whose formats end the instruction's name. */
    private static int partBits(Opcode opcode, boolean ofResult) {
        String[] words = opcode.name().split("_", -1);
        String format = words[words.length - (ofResult ? 2 : 1)];
        int bits = format.endsWith("4") ? 4 : format.endsWith("8") ? 8 : format.endsWith("16") ? 16 : 32;
        return opcode.name().contains("_pk_") ? 2 * bits : bits;
    }

    /** An old value, if any, comes first. Constants at the end select a part of the source and one of the result. */
    private void withSelectors(IntrinsicCall call, Opcode opcode) {
        boolean isTied = opcode.tiedSource() >= 0;
        Node[] sources = new Node[opcode.sourceCount()];
        int selectors = call.count() - sources.length;
        if (selectors < 0
                || selectors > (!opcode.has(Trait.OP_SEL) ? 0 : isTied ? 2 : 1)
                || !IntrinsicCall.fits(call.type(), opcode.def(0))) {
            throw call.malformed();
        }
        for (int i = 0; i < sources.length; i++) {
            sources[i] = call.source(isTied ? (i + 1) % sources.length : i, opcode.source(i));
        }
        long modifiers = 0;
        for (int i = sources.length; i < call.count(); i++) {
            boolean isHalf = call.type(i).isBool();
            boolean isForResult = isTied && i == call.count() - 1;
            if (partBits(opcode, isForResult) != (isHalf ? Short.SIZE : Byte.SIZE)) {
                throw call.malformed();
            }
            modifiers |= call.field(
                    i,
                    isForResult
                            ? (isHalf ? Modifiers.OP_SEL_DEF : RESULT_BYTE)
                            : (isHalf ? Modifiers.opSel(0) : SOURCE_BYTE));
        }
        call.give(code.modified(opcode.id(), modifiers, sources));
    }
}
