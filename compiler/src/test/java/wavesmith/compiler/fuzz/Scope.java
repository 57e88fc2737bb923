package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Type;

/** The variables of the function that is being written. Each is a stack slot, until a {@link Dialect} spells it otherwise. */
final class Scope {
    /** Statements try to keep a uniform variable so, but divergent control flow may not let them. */
    record Variable(String name, Type type, boolean isUniform) {}

    final Choices choose;
    final Draft draft;
    final Expressions expressions;

    private final List<Variable> variables = new ArrayList<>();
    private final List<Variable> readable = new ArrayList<>();
    private boolean staysUniform;
    private Variable lastChanged;
    private int slots;

    /** A sum of all that was absorbed, since variables are often overwritten unseen. Null if the function keeps none. */
    private Variable digest;

    Scope(Choices choose, Draft draft) {
        this.choose = choose;
        this.draft = draft;
        this.expressions = new Expressions(choose, draft, this::leaf);
    }

    /** A slot that only its maker uses. */
    Variable declareHidden(Type type, boolean isUniform, String value) {
        Variable variable = new Variable(SlotLine.PREFIX + slots++, type, isUniform);
        draft.effect(variable.name + " = alloca " + type + ", addrspace(5)");
        assign(variable, value);
        return variable;
    }

    /** A slot that any expression may read. */
    Variable declareReadable(Type type, boolean isUniform, String value) {
        readable.add(declareHidden(type, isUniform, value));
        return readable.getLast();
    }

    /** A slot that any statement may change. */
    Variable declare(Type type, boolean isUniform, String value) {
        variables.add(declareReadable(type, isUniform, value));
        return variables.getLast();
    }

    void keepDigest() {
        digest = declareHidden(Type.I32, false, "0");
    }

    /** The value mixed with the digest. */
    String digested(Type type, String value) {
        return digest == null ? value : expressions.mixed(type, value, Type.I32, read(digest));
    }

    List<Variable> variables() {
        return variables;
    }

    /** Chooses the variable that the next statement is about. */
    Variable subject() {
        Variable variable = choose.among(variables);
        staysUniform = variable.isUniform;
        return variable;
    }

    void writeAssignment() {
        Variable variable = subject();
        assign(
                variable,
                choose.oneIn(16) ? choose.constant(variable.type) : expressions.of(variable.type, 1 + choose.below(3)));
    }

    /** The variable, of those that statements may change, that was assigned last in the text. */
    Variable lastChanged() {
        return lastChanged;
    }

    /** A condition for a branch, which is uniform now and then. */
    String condition(int depth) {
        staysUniform = choose.oneIn(3);
        return expressions.of(Type.I1, depth);
    }

    /** An i32 with no bits set outside of the mask. */
    String masked(int mask) {
        return draft.binary("and", Type.I32, expressions.of(Type.I32, 1), "" + mask);
    }

    void assign(Variable variable, String value) {
        lastChanged = variables.contains(variable) ? variable : lastChanged;
        draft.effect("store " + variable.type + " " + value + ", ptr addrspace(5) " + variable.name);
    }

    String read(Variable variable) {
        return draft.value("load " + variable.type + ", ptr addrspace(5) " + variable.name);
    }

    /** Lets a value of any type reach a variable, or each field of a struct. */
    void absorb(Type type, String value) {
        if (type.isAggregate()) {
            for (int i = 0; i < type.count(); i++) {
                absorb(type.member(i), draft.value("extractvalue " + type + " " + value + ", " + i));
            }
            return;
        }
        if (digest != null) {
            assign(digest, expressions.mixed(Type.I32, read(digest), type, value));
        }
        Variable variable = choose.among(variables);
        for (int tries = 0; tries < 4 && !variable.type.equals(type); tries++) {
            variable = choose.among(variables);
        }
        assign(variable, variable.type.equals(type) ? value : expressions.folded(type, value, variable.type));
    }

    private String leaf(Type type) {
        List<Variable> fitting = new ArrayList<>();
        for (Variable variable : readable) {
            if (variable.type.equals(type) && (variable.isUniform || !staysUniform)) {
                fitting.add(variable);
            }
        }
        return fitting.isEmpty() ? null : read(choose.among(fitting));
    }

    /** The type in which a value goes to memory: one that leaves no bit of its bytes unspecified. */
    static Type stored(Type type) {
        return type.withScalar(
                type.scalar().bits() % 8 == 0
                        ? type.scalar()
                        : Type.integer(8 * Math.ceilDiv(type.scalar().bits(), 8)));
    }

    /** The place is a typed pointer with its alignment; the manner is empty or {@code "volatile "}. */
    String fetch(String manner, Type type, String place) {
        String value = draft.value("load " + manner + stored(type) + ", " + place);
        return type.equals(stored(type)) ? value : draft.cast("trunc", stored(type), value, type);
    }

    void put(String manner, Type type, String value, String place) {
        String whole = type.equals(stored(type)) ? value : draft.cast("zext", type, value, stored(type));
        draft.effect("store " + manner + stored(type) + " " + expressions.settled(type, whole) + ", " + place);
    }
}
