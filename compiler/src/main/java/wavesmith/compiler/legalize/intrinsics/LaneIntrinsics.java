package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import java.util.Locale;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.LaneNumber;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.EvidentUniformity;
import wavesmith.compiler.legalize.operations.Integers;
import wavesmith.compiler.legalize.operations.LaneScan;
import wavesmith.compiler.legalize.operations.ScalarOperations;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Updates;
import wavesmith.isa.DppControl;
import wavesmith.isa.Encoding;
import wavesmith.isa.Feature;
import wavesmith.isa.Modifiers;

/** The amdgcn intrinsics by which the lanes of a wave vote and exchange values. */
final class LaneIntrinsics {
    private static final String REDUCTION = "amdgcn.wave.reduce.";

    /** LLVM numbers its integer predicates from here, in the order of {@link Predicate#OF_INTEGERS}. */
    private static final int FIRST_INTEGER_PREDICATE = 32;

    private final SizedBuilder code;
    private final ScalarOperations scalars;
    private final Integers integers;

    LaneIntrinsics(SizedBuilder code, ScalarOperations scalars) {
        this.code = code;
        this.scalars = scalars;
        this.integers = scalars.integers;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.ballot" -> {
                call.expect("n:b");
                vote(call, call.argument(0));
            }
            case "amdgcn.icmp", "amdgcn.fcmp" -> compare(call);
            case "amdgcn.inverse.ballot" -> {
                call.expect("b:n");
                Node mask = integers.resize(
                        call.argument(0), call.type(0).bits(), code.target().waveSize(), false);
                call.give(code.add(Op.INVERSE_BALLOT, Type.I1, 0, mask));
            }
            case "amdgcn.mbcnt.lo", "amdgcn.mbcnt.hi" ->
                countBelow(call, call.name().endsWith("hi"));
            case "amdgcn.ds.permute" -> permute(call, DS_PERMUTE_B32);
            case "amdgcn.ds.bpermute" -> permute(call, DS_BPERMUTE_B32);
            case "amdgcn.ds.bpermute.fi.b32" -> permute(call, DS_BPERMUTE_FI_B32);
            case "amdgcn.wave.shuffle" -> shuffle(call);
            case "amdgcn.ds.swizzle" -> {
                call.expect("w:w#");
                Node swizzle = crossing(code.machine(DS_SWIZZLE_B32, call.argument(0)));
                swizzle.setImmediate(call.immediate(1) & 0xffff);
                call.give(swizzle);
            }
            case "amdgcn.permlane16.swap" -> swap(call, V_PERMLANE16_SWAP_B32);
            case "amdgcn.permlane.bcast" -> permuteGroups(call, V_PERMLANE_BCAST_B32);
            case "amdgcn.permlane.up" -> permuteGroups(call, V_PERMLANE_UP_B32);
            case "amdgcn.permlane.down" -> permuteGroups(call, V_PERMLANE_DOWN_B32);
            case "amdgcn.permlane.xor" -> permuteGroups(call, V_PERMLANE_XOR_B32);
            case "amdgcn.permlane.idx.gen" -> permute(call, V_PERMLANE_IDX_GEN_B32);
            case "amdgcn.permlane32.swap" -> swap(call, V_PERMLANE32_SWAP_B32);
            default -> {
                return call.name().startsWith(REDUCTION)
                        ? reduce(call, call.name().substring(REDUCTION.length()))
                        : move(call);
            }
        }
        return true;
    }

    private static Node crossing(Node node) {
        node.addFlags(Flags.DIVERGENT | Flags.CONVERGENT);
        return node;
    }

    private void vote(IntrinsicCall call, Node condition) {
        call.give(integers.resize(
                code.ballot(condition), code.target().waveSize(), call.type().bits(), false));
    }

    private void compare(IntrinsicCall call) {
        boolean isInteger = call.name().equals("amdgcn.icmp");
        call.expect(isInteger ? "n:TT#" : "n:ff#");
        long predicate = call.immediate(2) - (isInteger ? FIRST_INTEGER_PREDICATE : 0);
        Type type = call.type(0);
        if (type.isVector()) {
            throw call.malformed();
        }
        if (predicate < 0 || predicate >= (isInteger ? Predicate.OF_INTEGERS.size() : Predicate.F_TRUE + 1)) {
            call.give(code.function().undef(SizedBuilder.sized(call.type())));
        } else if (isInteger) {
            vote(
                    call,
                    integers.compare(
                            Predicate.OF_INTEGERS.get((int) predicate),
                            call.argument(0),
                            call.argument(1),
                            type.bits()));
        } else {
            vote(call, scalars.formats.of(type).compare((int) predicate, call.argument(0), call.argument(1), 0));
        }
    }

    private void countBelow(IntrinsicCall call, boolean isHigh) {
        call.expect("w:ww");
        if (isHigh && code.target().waveSize() == 32) {
            call.give(call.argument(1));
            return;
        }
        Node count = code.machine(isHigh ? V_MBCNT_HI_U32_B32 : V_MBCNT_LO_U32_B32, call.arguments());
        count.addFlags(Flags.DIVERGENT);
        call.give(count);
    }

    private void permute(IntrinsicCall call, int opcode) {
        call.expect("w:ww");
        call.give(crossing(code.machine(call.require(opcode), call.arguments())));
    }

    private void permuteGroups(IntrinsicCall call, int opcode) {
        call.expect("T:Tww");
        Node[] words = call.words(0).clone();
        for (int i = 0; i < words.length; i++) {
            words[i] = crossing(code.machine(call.require(opcode), words[i], call.argument(1), call.argument(2)));
        }
        call.giveWords(words);
    }

    private void shuffle(IntrinsicCall call) {
        call.expect("T:Tw");
        Node address = code.shl(call.argument(1), 2);
        Node[] words = call.words(0).clone();
        for (int i = 0; i < words.length; i++) {
            words[i] = exchangesWithinHalves()
                    ? acrossHalves(words[i], call.argument(1), address)
                    : crossing(code.machine(DS_BPERMUTE_B32, address, words[i]));
        }
        call.giveWords(words);
    }

    private boolean exchangesWithinHalves() {

        return code.target().waveSize() == 64 && code.target().has(Feature.PERMUTES_WITHIN_HALVES);
    }

    /** Reads from a lane of either half of the wave, where an exchange through LDS stays within 32 lanes. */
    private Node acrossHalves(Node value, Node lane, Node address) {
        if (!code.has(V_PERMLANE64_B32) || code.mayRunInWholeWave()) {
            return code.machine(V_READLANE_B32, value, code.and(lane, 63));
        }
        // The lanes that pass a value on from the other half may be switched off.
        Node all = code.add(Op.SET_INACTIVE, Type.I32, 0, value, code.undef());
        Node from = code.add(Op.SET_INACTIVE, Type.I32, 0, address, code.i32(0));
        Node far = crossing(code.machine(DS_BPERMUTE_B32, from, crossing(code.machine(V_PERMLANE64_B32, all))));
        Node near = crossing(code.machine(DS_BPERMUTE_B32, address, value));
        return code.select(
                code.testBits(code.xor(lane, LaneNumber.of(code)), 32),
                code.add(Op.WHOLE_WAVE, Type.I32, 0, far),
                near);
    }

    private void swap(IntrinsicCall call, int opcode) {
        call.expect("ww:ww##");

        Node swap = crossing(
                code.modified(call.require(opcode), permutationFlags(call), call.argument(1), call.argument(0)));
        call.givePair(swap, code.result(swap, 1, Type.I32));
    }

    /** The last two operands say whether inactive lanes can be read, and whether one that cannot gives zero. */
    private static long permutationFlags(IntrinsicCall call) {
        return call.field(call.count() - 2, Modifiers.opSel(0)) | call.field(call.count() - 1, Modifiers.opSel(1));
    }

    /** The intrinsics that move a value of any type, a dword at a time. */
    private boolean move(IntrinsicCall call) {
        String shape = switch (call.name()) {
            case "amdgcn.readfirstlane", "amdgcn.permlane64", "amdgcn.strict.wwm", "amdgcn.wwm" -> "T:T";
            case "amdgcn.set.inactive" -> "T:TT";
            case "amdgcn.readlane" -> "T:Tw";
            case "amdgcn.writelane" -> "T:TwT";
            case "amdgcn.update.dpp" -> "T:TT####";
            case "amdgcn.mov.dpp" -> "T:T####";
            case "amdgcn.mov.dpp8" -> "T:T#";
            case "amdgcn.permlane16", "amdgcn.permlanex16" -> "T:TTww##";
            case "amdgcn.permlane16.var", "amdgcn.permlanex16.var" -> "T:TTw##";
            default -> null;
        };
        if (shape == null) {
            return false;
        }
        call.expect(shape);
        Node[] first = call.words(0);
        Node[] second = call.words(shape.lastIndexOf('T') - 2);
        Node[] results = new Node[first.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = move(call, first[i], second[i]);
        }
        call.giveWords(results);
        return true;
    }

    private Node move(IntrinsicCall call, Node first, Node second) {
        return switch (call.name()) {
            case "amdgcn.readfirstlane" -> code.uniform(first);
            case "amdgcn.readlane" -> code.machine(V_READLANE_B32, first, call.argument(1));
            case "amdgcn.writelane" -> crossing(code.machine(V_WRITELANE_B32, first, call.argument(1), second));
            case "amdgcn.permlane64" ->
                code.target().waveSize() == 32 ? first : crossing(code.machine(call.require(V_PERMLANE64_B32), first));
            case "amdgcn.set.inactive" -> code.add(Op.SET_INACTIVE, Type.I32, 0, first, second);
            case "amdgcn.strict.wwm", "amdgcn.wwm" -> code.add(Op.WHOLE_WAVE, Type.I32, 0, first);
            case "amdgcn.update.dpp" -> dpp(call, second, first);
            case "amdgcn.mov.dpp" -> dpp(call, first, first);
            case "amdgcn.mov.dpp8" -> dpp8(call, first);
            case "amdgcn.permlane16", "amdgcn.permlanex16" -> {
                int opcode = call.require(call.name().endsWith("x16") ? V_PERMLANEX16_B32 : V_PERMLANE16_B32);
                yield crossing(code.modified(
                        opcode, permutationFlags(call), second, call.argument(2), call.argument(3), first));
            }
            default -> {
                int opcode =
                        call.require(call.name().endsWith("x16.var") ? V_PERMLANEX16_VAR_B32 : V_PERMLANE16_VAR_B32);
                yield crossing(code.modified(opcode, permutationFlags(call), second, call.argument(2), first));
            }
        };
    }

    private Node dpp(IntrinsicCall call, Node value, Node old) {
        int first = call.count() - 4;
        long modifiers = call.field(first, Modifiers.DPP_CONTROL)
                | call.field(first + 1, Modifiers.ROW_MASK)
                | call.field(first + 2, Modifiers.BANK_MASK)
                | call.field(first + 3, Modifiers.BOUND_CONTROL);
        if (!DppControl.exists(code.target(), (int) call.immediate(first))) {
            throw call.refusal("asks for the lane pattern 0x" + Long.toHexString(call.immediate(first)) + ", which "
                    + code.target() + " does not have");
        }
        return laneMove(Encoding.DPP16, modifiers, value, old);
    }

    private Node dpp8(IntrinsicCall call, Node value) {
        if (!code.target().has(Feature.DPP8)) {
            throw call.absent();
        }
        return laneMove(Encoding.DPP8, call.field(1, Modifiers.DPP8_LANES), value, code.undef());
    }

    private Node laneMove(Encoding encoding, long modifiers, Node value, Node old) {
        Node move = crossing(code.modified(V_MOV_B32, modifiers, value, old));
        move.setEncoding(encoding);
        return move;
    }

    private boolean reduce(IntrinsicCall call, String operation) {
        AtomicOp op = switch (operation) {
            case "add", "sub", "min", "umin", "max", "umax", "and", "or", "xor", "fadd", "fsub", "fmin", "fmax" ->
                AtomicOp.valueOf(operation.toUpperCase(Locale.ROOT));
            default -> null;
        };
        if (op == null) {
            return false;
        }
        call.expect(operation.startsWith("f") ? "f:f#" : "I:I#");
        Type type = call.type();
        if (type.isVector() || (type.bits() != 32 && type.bits() != 64)) {
            throw call.malformed();
        }
        Node value = call.argument(0);
        boolean isIdempotent = op != AtomicOp.ADD && op != AtomicOp.SUB && op != AtomicOp.XOR && type.isInteger();
        if (isIdempotent && EvidentUniformity.holds(value)) {
            call.give(value);
            return true;
        }
        Updates updates = new Updates(code, scalars);
        call.give(LaneScan.of(
                        code,
                        value,
                        LaneScan.identity(code, op, type.dwords()),
                        (a, b) -> updates.apply(op, type, a, b),
                        false)
                .total());
        return true;
    }
}
