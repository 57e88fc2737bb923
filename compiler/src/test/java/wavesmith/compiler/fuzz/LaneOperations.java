package wavesmith.compiler.fuzz;

import java.util.List;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcodes;

/** Writes votes, moves and reductions among the active lanes of a wave. */
final class LaneOperations {
    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final int items;
    private final Type laneMask;

    LaneOperations(Scope scope, int items, int waveSize) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.items = items;
        this.laneMask = Type.integer(waveSize);
    }

    /** Only if all work items get here may a lane be named by its number. */
    void writeStatement(boolean allTakePart) {
        scope.subject();
        Type type = choose.among(List.of(Type.I32, Type.I32, Type.I64, Type.FLOAT, Type.I16));
        switch (choose.below(allTakePart ? 9 : 7)) {
            case 0 -> scope.absorb(type, call(type, "readfirstlane", operand(type)));
            case 1, 2 -> writeVote();
            case 3 -> writeShuffle();
            case 4, 5 -> {
                if (choose.mayUseDpp()) {
                    writeRowMove();
                } else {
                    writeShuffle();
                }
            }
            case 6 -> {
                Type integer = choose.oneIn(3) ? Type.I64 : Type.I32;
                String op = choose.word("add and or xor min max umin umax");
                scope.absorb(integer, call(integer, "wave.reduce." + op, operand(integer), "i32 0"));
            }
            case 7 -> scope.absorb(type, call(type, "readlane", operand(type), laneOfEveryWave()));
            default -> {
                String uniform = type + " " + call(type, "readfirstlane", operand(type));
                scope.absorb(type, call(type, "writelane", uniform, laneOfEveryWave(), operand(type)));
            }
        }
    }

    private String operand(Type type) {
        return type + " " + scope.expressions.of(type, 1);
    }

    private String laneOfEveryWave() {
        return "i32 " + choose.below((items - 1) % 32 + 1);
    }

    private String call(Type type, String name, String... operands) {
        return draft.call(type, "amdgcn." + name, operands);
    }

    private String ballot(String condition) {
        String mask = call(laneMask, "ballot", "i1 " + condition);
        return laneMask.equals(Type.I64) ? mask : draft.cast("zext", laneMask, mask, Type.I64);
    }

    private void writeVote() {
        String mask = ballot(scope.expressions.ofOrConstant(Type.I1, 2));
        switch (choose.below(3)) {
            case 0 -> scope.absorb(Type.I64, mask);
            case 1 -> scope.absorb(Type.I1, draft.binary("icmp " + choose.word("eq ne"), Type.I64, mask, "0"));
            default -> {
                String low = draft.cast("trunc", Type.I64, mask, Type.I32);
                String high = draft.cast("trunc", Type.I64, draft.binary("lshr", Type.I64, mask, "32"), Type.I32);
                String below = call(Type.I32, "mbcnt.lo", "i32 " + low, "i32 0");
                scope.absorb(Type.I32, call(Type.I32, "mbcnt.hi", "i32 " + high, "i32 " + below));
            }
        }
    }

    /** Some processors exchange values only within each half of 64 lanes. */
    private void writeShuffle() {
        if (choose.oneIn(2) || !choose.mayUse(Opcodes.DS_BPERMUTE_B32)) {
            scope.absorb(Type.I32, call(Type.I32, "ds.swizzle", operand(Type.I32), "i32 " + choose.below(1 << 15)));
            return;
        }
        String lane = draft.binary(
                "xor", Type.I32, draft.binary("and", Type.I32, "%item", "" + (laneMask.bits() - 1)), scope.masked(31));
        String address = draft.binary("shl", Type.I32, lane, "2");
        String value = call(Type.I32, "ds.bpermute", "i32 " + address, operand(Type.I32));
        // LLVM's optimizer does not keep what an inactive lane gives.
        String bit = draft.binary("lshr", Type.I64, ballot("true"), draft.cast("zext", Type.I32, lane, Type.I64));
        scope.absorb(Type.I32, draft.select(Type.I32, draft.cast("trunc", Type.I64, bit, Type.I1), value, "0"));
    }

    /** A DPP control that every target with DPP has. */
    static int rowControl(Choices choose) {
        return switch (choose.below(4)) {
            case 0 -> choose.below(LaneSemantics.ROW_SHIFTS);
            case 1 -> LaneSemantics.ROW_MIRROR + choose.below(2);
            default -> LaneSemantics.ROW_SHIFTS + 16 * choose.below(3) + 1 + choose.below(15);
        };
    }

    /** The move is one that could be folded into the operation after it, or nearly. */
    private void writeRowMove() {
        Type type = choose.oneIn(4) ? Type.FLOAT : Type.I32;
        int control = rowControl(choose);
        String old =
                choose.oneIn(3) ? operand(type) : type + " " + Choices.splat(type, choose.among(List.of(0, 0, -1)));
        String masks = choose.oneIn(3) ? "i32 " + choose.below(16) + ", i32 " + choose.below(16) : "i32 15, i32 15";
        String moved = call(type, "update.dpp", old, operand(type), "i32 " + control, masks, "i1 " + choose.oneIn(2));
        String op = choose.word(type.isInteger() ? "add sub and or xor" : "fadd fsub fmul");
        String other = scope.expressions.of(type, 0);
        scope.absorb(
                type, choose.oneIn(2) ? draft.binary(op, type, moved, other) : draft.binary(op, type, other, moved));
    }
}
