package wavesmith.compiler.legalize;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** Turns the constraints of one inline assembly statement into {@link Bindings}. */
final class InlineAssembly {
    private static final int MAX_DWORDS = 32;

    /** The letters that ask for a constant. */
    private static final String IMMEDIATES = "inIJABCD";

    private final SizedBuilder code;
    private final Values values;
    private final Node statement;
    private final List<Bindings.Constraint> inputs = new ArrayList<>();
    private final List<Bindings.Constraint> outputs = new ArrayList<>();
    private final List<Integer> clobbers = new ArrayList<>();
    private final List<Node> arguments = new ArrayList<>();
    private int effects;

    InlineAssembly(SizedBuilder code, Values values, Node statement) {
        this.code = code;
        this.values = values;
        this.statement = statement;
        this.effects = statement.flags() & Flags.EFFECTS;
    }

    private Refusal refusal(String constraint, String problem) {
        return code.refusal("the inline assembly constraint '" + constraint + "' " + problem);
    }

    private int outputCount() {
        Type type = statement.type();
        return type.isVoid() ? 0 : type.kind() == Type.Kind.STRUCT ? (int) type.count() : 1;
    }

    private Type outputType(int index) {
        return statement.type().kind() == Type.Kind.STRUCT ? statement.type().member(index) : statement.type();
    }

    void lower() {
        Detail.AssemblyText text = statement.detail(Detail.AssemblyText.class);
        for (String constraint : text.constraints().split(",", -1)) {
            if (constraint.startsWith("~")) {
                addClobber(constraint);
            } else if (constraint.startsWith("=")) {
                addOutput(constraint);
            } else if (!text.constraints().isEmpty()) {
                addInput(constraint);
            }
        }
        if (outputs.size() != outputCount() || inputs.size() != statement.argCount()) {
            throw code.refusal("the inline assembly has operands without a constraint");
        }
        Bindings bindings = new Bindings(inputs, outputs, clobbers, text.template(), null);
        Node node = code.withDetail(Op.INLINE_ASM, Type.VOID, bindings, arguments.toArray(new Node[0]));
        node.addFlags(effects);
        if (!outputs.isEmpty()) {
            defineResults(node);
        }
    }

    private void defineResults(Node node) {
        Node[] results = new Node[outputs.size()];
        for (int i = 0; i < results.length; i++) {
            boolean isMask = isMask(outputType(i), outputs.get(i).bank());
            results[i] = code.add(
                    Op.RESULT, isMask ? Type.I1 : Type.dwords(outputs.get(i).dwords()), i, node);
        }
        Value[] members = new Value[results.length];
        for (int i = 0; i < members.length; i++) {
            Type type = outputType(i);
            members[i] =
                    results[i].type().isBool() ? values.fromWhole(type, results[i]) : values.fromBits(type, results[i]);
        }
        values.define(
                statement, statement.type().isAggregate() ? values.fromMembers(statement.type(), members) : members[0]);
    }

    private static boolean isMask(Type type, Bank bank) {
        return type.isBool() && bank == Bank.SCALAR;
    }

    private void addClobber(String constraint) {
        if (constraint.equals("~{memory}")) {
            effects |= Flags.READS | Flags.WRITES;
        }
        // SCC and M0 never hold a value across a statement, and other names stand for nothing on this hardware.
        int register = register(constraint.substring(1), 0);
        if (register != Operand.NONE) {
            clobbers.add(register);
        }
    }

    private void addOutput(String constraint) {
        if (outputs.size() == outputCount()) {
            throw refusal(constraint, "has no result to go with it");
        }
        boolean isEarly = constraint.startsWith("=&");
        Bindings.Constraint place = place(constraint.substring(isEarly ? 2 : 1), outputType(outputs.size()));
        outputs.add(new Bindings.Constraint(place.bank(), place.dwords(), place.register(), -1, isEarly));
    }

    private void addInput(String constraint) {
        if (inputs.size() == statement.argCount()) {
            throw refusal(constraint, "has no operand to go with it");
        }
        Node source = statement.arg(inputs.size());
        Type type = source.type();
        if (type.isAggregate()) {
            throw refusal(constraint, "cannot hold a " + type);
        }
        Value value = values.of(source);
        Node bits = code.join(values.words(value));
        Bindings.Constraint place;
        int tied = number(constraint, 0, constraint.length());
        if (tied >= 0) {
            place = tiedTo(tied, constraint, type);
        } else if (bits.isConstant() && asksForConstant(constraint)) {
            place = Bindings.Constraint.any(Bank.NONE, type.dwords());
            bits = type.isInteger() && !type.isBool() && type.bits() < 32 ? code.signExtend(bits, type.bits()) : bits;
        } else {
            place = place(constraint, type);
        }
        inputs.add(place);
        arguments.add(isMask(type, place.bank()) ? values.whole(value) : bits);
    }

    private static boolean asksForConstant(String constraint) {
        for (int i = 0; i < constraint.length() && !constraint.startsWith("{") && !constraint.equals("^VA"); i++) {
            if (IMMEDIATES.indexOf(constraint.charAt(i)) >= 0) {
                return true;
            }
        }
        return false;
    }

    private Bindings.Constraint tiedTo(int output, String constraint, Type type) {
        if (output >= outputs.size()
                || outputs.get(output).dwords() != dwordsIn(outputs.get(output).bank(), type)) {
            throw refusal(constraint, "names no output of the operand's size");
        }
        Bindings.Constraint place = outputs.get(output);
        return new Bindings.Constraint(place.bank(), place.dwords(), place.register(), output, false);
    }

    private int dwordsIn(Bank bank, Type type) {
        return isMask(type, bank) ? code.target().laneMaskWidth() : type.dwords();
    }

    private Bindings.Constraint place(String constraint, Type type) {
        if (type.isAggregate() || type.dwords() > MAX_DWORDS) {
            throw refusal(constraint, "cannot hold a " + type);
        }
        if (constraint.startsWith("{")) {
            int register = register(
                    constraint,
                    type.isBool() && !constraint.startsWith("{v")
                            ? code.target().laneMaskWidth()
                            : type.dwords());
            if (register == Operand.NONE || Operand.width(register) != dwordsIn(Bindings.bankOf(register), type)) {
                throw refusal(constraint, "names no register of " + code.target() + " that can hold a " + type);
            }
            return Bindings.Constraint.fixed(register);
        }
        Bank bank = bankOf(constraint);
        if (bank == Bank.NONE || constraint.contains("*")) {
            throw refusal(
                    constraint,
                    asksForConstant(constraint) ? "needs a constant" : "is not supported on " + code.target());
        }
        return Bindings.Constraint.any(bank, dwordsIn(bank, type));
    }

    private Bank bankOf(String constraint) {
        if (constraint.contains("v") || constraint.equals("^VA")) {
            return Bank.VECTOR;
        }
        if (constraint.contains("s") || constraint.contains("r")) {
            return Bank.SCALAR;
        }
        return constraint.contains("a") && code.target().has(Feature.AGPRS) ? Bank.ACCUMULATOR : Bank.NONE;
    }

    /** Reads a name in braces. A single register stands for the first of {@code dwords}. */
    private int register(String text, int dwords) {
        if (text.length() < 4 || !text.startsWith("{") || !text.endsWith("}")) {
            return Operand.NONE;
        }
        String name = text.substring(1, text.length() - 1);
        return switch (name) {
            case "vcc" -> Operand.sgpr(Operand.VCC_LO, dwords == 1 ? 1 : 2);
            case "vcc_lo" -> Operand.sgpr(Operand.VCC_LO, 1);
            case "vcc_hi" -> Operand.sgpr(Operand.VCC_HI, 1);
            case "m0" -> dwords == 0 ? Operand.NONE : Operand.sgpr(Operand.M0, 1);
            default -> numberedRegister(name, dwords);
        };
    }

    private int numberedRegister(String name, int dwords) {
        int colon = name.indexOf(':');
        boolean isBracketed = name.charAt(1) == '[' && name.endsWith("]");
        int end = isBracketed ? name.length() - 1 : name.length();
        int first = number(name, isBracketed ? 2 : 1, colon >= 0 ? colon : end);
        int width = colon >= 0 ? number(name, colon + 1, end) - first + 1 : Math.max(1, dwords);
        Target target = code.target();
        int kind = name.charAt(0) == 's' ? Operand.SGPR : name.charAt(0) == 'v' ? Operand.VGPR : Operand.AGPR;
        int limit = switch (name.charAt(0)) {
            case 's' -> target.addressableSgprs();
            case 'v' -> target.addressableVgprs();
            case 'a' -> target.addressableAgprs();
            default -> 0;
        };
        if (first < 0
                || width < 1
                || width > MAX_DWORDS
                || first + width > limit
                || (dwords > 0 && first % target.tupleAlignment(kind, width) != 0)) {
            return Operand.NONE;
        }
        return Operand.register(kind, first, width);
    }

    /** A decimal number of up to four digits, or -1. */
    private static int number(String text, int start, int end) {
        int value = end > start && end - start <= 4 ? 0 : -1;
        for (int i = start; i < end && value >= 0; i++) {
            char digit = text.charAt(i);
            value = digit >= '0' && digit <= '9' ? 10 * value + digit - '0' : -1;
        }
        return value;
    }
}
