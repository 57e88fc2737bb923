package wavesmith.compiler.fuzz;

import java.util.List;
import wavesmith.compiler.fuzz.ArrayView.Place;
import wavesmith.compiler.fuzz.Scope.Variable;
import wavesmith.compiler.ir.Type;

/**
 * A reduction over the turns of a loop. A sum of floats either forbids reordering, or has terms that are such small
 * integers that every order gives the same.
 */
final class RunningTotal {
    private static final List<Type> TYPES =
            List.of(Type.I16, Type.I32, Type.I64, Type.HALF, Type.FLOAT, Type.FLOAT, Type.DOUBLE);

    private final Scope scope;
    private final Choices choose;
    private final Draft draft;
    private final Type type;
    private final Variable total;
    private String op;
    private String flags;

    /** Writes into the entry block. */
    RunningTotal(Scope scope) {
        this.scope = scope;
        this.choose = scope.choose;
        this.draft = scope.draft;
        type = choose.among(TYPES);
        total = scope.declareHidden(type, false, "zeroinitializer");
    }

    void begin() {
        op = choose.word(type.isInteger() ? "add add add sub mul xor or smin umax" : "fadd fadd fadd fsub");
        flags = type.isInteger() || choose.oneIn(3)
                ? ""
                : choose.among(List.of(" fast", " fast", " reassoc", " contract", " reassoc nsz contract"));
        scope.assign(
                total,
                flags.isEmpty() && choose.oneIn(2)
                        ? scope.expressions.of(type, 0)
                        : Choices.splat(type, choose.below(2)));
    }

    void add(ArrayAccesses accesses) {
        String term = term(accesses);
        if (choose.oneIn(2)) {
            term = draft.binary((type.isInteger() ? "mul" : "fmul") + flags, type, term, term(accesses));
        }
        String old = scope.read(total);
        String updated = List.of("smin", "umax").contains(op)
                ? draft.intrinsic(op, type, old, term)
                : op.endsWith("sub") || choose.oneIn(2)
                        ? draft.binary(op + flags, type, old, term)
                        : draft.binary(op + flags, type, term, old);
        scope.assign(total, choose.oneIn(8) ? draft.select(type, scope.condition(1), updated, old) : updated);
        if (choose.oneIn(12)) {
            end(); // The sum so far is seen, which forbids splitting it.
        }
    }

    private String term(ArrayAccesses accesses) {
        Place place = accesses.place(false);
        String value = accesses.load(place);
        if (flags.isEmpty()) {
            return place.type().equals(type) ? value : scope.expressions.folded(place.type(), value, type);
        }
        String bits = scope.expressions.folded(place.type(), value, Type.I32);
        return draft.cast("sitofp", Type.I32, draft.binary("ashr", Type.I32, bits, "30"), type);
    }

    /** The flags may leave the sign of a zero open. */
    void end() {
        if (flags.isEmpty()) {
            scope.absorb(type, scope.read(total));
        } else {
            scope.absorb(Type.I32, draft.cast("fptosi", type, scope.read(total), Type.I32));
        }
    }
}
