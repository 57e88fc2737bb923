package wavesmith.compiler.fuzz;

import static wavesmith.isa.Opcodes.*;

import java.util.List;
import java.util.stream.Stream;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/** Writes values that are computed in all lanes, active or not: any expression, between moves across lanes. */
final class WholeWave {
    private static final List<Type> TYPES = List.of(
            Type.I32,
            Type.I32,
            Type.I32,
            Type.FLOAT,
            Type.FLOAT,
            Type.I64,
            Type.DOUBLE,
            Type.I16,
            Type.HALF,
            Type.BFLOAT,
            Type.vector(Type.I16, 2),
            Type.vector(Type.HALF, 2),
            Type.vector(Type.I32, 2));

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Target target;
    private final String uniform;
    private final Expressions expressions;

    /** The uniform value is an i32 that is a kernel's argument or a constant. */
    WholeWave(Scope scope, Target target, String uniform) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        this.target = target;
        this.uniform = uniform;
        this.expressions = new Expressions(choose, draft, this::leaf);
    }

    void writeStatement() {
        scope.subject();
        Type type = choose.among(TYPES);
        String value = widened(type);
        for (int steps = 1 + choose.below(3); steps > 0; steps--) {
            value = choose.oneIn(8) ? looped(type, value) : step(type, value);
            if (steps == 1 || choose.oneIn(6)) {
                scope.absorb(type, call(type, choose.word("strict.wwm strict.wwm wwm"), type + " " + value));
            }
        }
    }

    private String call(Type type, String name, String... operands) {
        return draft.call(type, "amdgcn." + name, operands);
    }

    private String widened(Type type) {
        String active = scope.expressions.ofOrConstant(type, choose.below(2));
        return call(type, "set.inactive", type + " " + active, type + " " + choose.constant(type));
    }

    private String leaf(Type type) {
        if (type.equals(Type.I32) && choose.oneIn(2)) {
            return choose.oneIn(2)
                    ? uniform
                    : call(type, "mbcnt.hi", "i32 -1", "i32 " + call(type, "mbcnt.lo", "i32 -1, i32 0"));
        }
        return TYPES.contains(type) ? widened(type) : null;
    }

    private String step(Type type, String value) {
        String moved = moved(type, value);
        boolean isInteger = type.scalar().isInteger();
        if (choose.oneIn(2)) {
            return draft.binary(
                    choose.word(isInteger ? "add sub and or xor mul" : "fadd fsub fmul"), type, moved, value);
        }
        if (choose.oneIn(3)) {
            String isLess = draft.binary(isInteger ? "icmp slt" : "fcmp olt", type, moved, value);
            return draft.select(type, isLess, moved, value);
        }
        expressions.offer(type, moved);
        expressions.offer(type, value);
        return draft.binary(isInteger ? "xor" : "fsub", type, moved, expressions.of(type, 1 + choose.below(2)));
    }

    /** The loop's count is uniform. Its phis are written out, since a stack slot would not keep the inactive lanes. */
    private String looped(Type type, String value) {
        String before = draft.newLabel();
        String loop = draft.newLabel();
        String after = draft.newLabel();
        String name = "%" + loop;
        String last = draft.binary("and", Type.I32, uniform, "3");
        draft.line("  br label %%%s\n%1$s:\n  br label %s\n%s:".formatted(before, name, loop));
        draft.effect("%sturn = phi i32 [0, %%%s], [%1$smore, %1$s]".formatted(name, before));
        draft.effect("%svalue = phi %s [%s, %%%s], [%1$snext, %1$s]".formatted(name, type, value, before));
        draft.effect("%snext = freeze %s %s".formatted(name, type, step(type, name + "value")));
        draft.effect("%smore = add i32 %1$sturn, 1".formatted(name));
        String again = draft.binary("icmp ult", Type.I32, name + "turn", last);
        draft.line("  br i1 %s, label %s, label %%%s\n%3$s:".formatted(again, name, after));
        return name + "next";
    }

    private String moved(Type type, String value) {
        String typed = type + " " + value;
        String lane = "i32 " + choose.below(target.waveSize());
        boolean isDword = type.equals(Type.I32);
        return switch (choose.below(12)) {
            case 0 -> call(type, "readlane", typed, lane);
            case 1 -> {
                String one = type + " " + call(type, "readlane", typed, "i32 " + choose.below(target.waveSize()));
                yield call(type, "writelane", one, lane, typed);
            }
            case 2, 3 -> target.has(Feature.DPP8) ? permuted(type, typed) : rowMove(type, typed);
            case 4, 5 ->
                isDword ? call(type, "ds.swizzle", typed, "i32 " + choose.below(1 << 15)) : rowMove(type, typed);
            case 6 -> isDword ? lookedUp(value) : rowMove(type, typed);
            default -> rowMove(type, typed);
        };
    }

    private String lookedUp(String value) {
        String offset = draft.binary("and", Type.I32, value, "" + (Layout.OWN - 4));
        return scope.fetch(
                "",
                Type.I32,
                RandomKernel.TABLE.plus(draft, "", "i8", "i32 " + offset).aligned(4));
    }

    private String permuted(Type type, String typed) {
        if (choose.oneIn(3) && target.waveSize() == 64 && target.has(Opcode.of(V_PERMLANE64_B32))) {
            return call(type, "permlane64", typed);
        }
        if (choose.oneIn(4)) {
            return call(type, "mov.dpp8", typed, "i32 " + choose.below(1 << 24));
        }
        List<String> selectors = Stream.generate(() -> "i32 " + (choose.oneIn(4) ? uniform : choose.constant(Type.I32)))
                .limit(2)
                .toList();
        return call(
                type,
                choose.word("permlane16 permlanex16"),
                typed,
                typed,
                String.join(", ", selectors),
                "i1 false, i1 false");
    }

    private String rowMove(Type type, String typed) {
        if (!choose.mayUseDpp()) {
            return call(type, "readlane", typed, "i32 " + choose.below(target.waveSize()));
        }
        int control = LaneOperations.rowControl(choose);
        int rows = choose.oneIn(4) ? choose.below(16) : 15;
        if (choose.oneIn(3) && target.has(Feature.DPP_ROW_SHARE)) {
            control = LaneSemantics.ROW_SHARE + choose.below(32);
        } else if (choose.oneIn(3) && target.has(Feature.DPP_WAVE_SHIFTS)) {
            control = choose.oneIn(2)
                    ? LaneSemantics.WAVE_SHIFTS + 4 * choose.below(4)
                    : LaneSemantics.ROW_BROADCAST + choose.below(2);
            rows = control < LaneSemantics.ROW_BROADCAST ? rows : control == LaneSemantics.ROW_BROADCAST ? 0xa : 0xc;
        }
        String old = choose.oneIn(4) ? typed : type + " " + choose.constant(type);
        String masks = "i32 " + rows + ", i32 " + (choose.oneIn(4) ? choose.below(16) : 15);
        return call(type, "update.dpp", old, typed, "i32 " + control, masks, "i1 " + choose.oneIn(2));
    }
}
