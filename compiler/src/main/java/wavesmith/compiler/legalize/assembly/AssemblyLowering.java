package wavesmith.compiler.legalize.assembly;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AssemblyTemplate;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.assembly.AssemblyConstraint.Role;
import wavesmith.compiler.legalize.operations.Memory;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Value;
import wavesmith.compiler.legalize.operations.Values;
import wavesmith.isa.Operand;
import wavesmith.isa.object.SymbolNames;
import wavesmith.isa.text.RegisterNames;

/** Turns the constraints of one inline assembly statement into {@link Bindings}, whose operands are all registers. */
public final class AssemblyLowering {
    private static final int M0 = Operand.sgpr(Operand.M0, 1);

    /** An operand as the source numbers them. */
    private static final class SourceOperand {
        final AssemblyConstraint constraint;
        /** Its value, or if it is indirect its address. */
        final @Nullable Node argument;

        final Type type;
        /** Null unless it is in registers. */
        @Nullable
        AssemblyPlace place;

        OptionalLong constant = OptionalLong.empty();
        /** Its number in the {@link Bindings}. */
        int number = -1;

        String spelling = "";

        SourceOperand(AssemblyConstraint constraint, @Nullable Node argument, Type type) {
            this.constraint = constraint;
            this.argument = argument;
            this.type = type;
        }

        boolean isOutput() {
            return constraint.role() == Role.OUTPUT && !constraint.isMemory();
        }

        AssemblyPlace place() {
            return Objects.requireNonNull(place);
        }

        Node argument() {
            return Objects.requireNonNull(argument);
        }
    }

    private final SizedBuilder code;
    private final Values values;
    private final Memory memory;
    private final Node statement;
    private final Detail.AssemblyText text;
    private final AssemblyBuilder builder;
    private final List<SourceOperand> operands = new ArrayList<>();
    /** As in LLVM, the text can name these registers by the numbers after those of the operands. */
    private final List<String> clobbered = new ArrayList<>();

    private int effects;
    private int labels;

    public AssemblyLowering(SizedBuilder code, Values values, Memory memory, Node statement) {
        this.code = code;
        this.values = values;
        this.memory = memory;
        this.statement = statement;
        this.text = statement.detail(Detail.AssemblyText.class);
        this.builder = new AssemblyBuilder(code);
        this.effects = statement.flags() & Flags.EFFECTS;
    }

    public void lower() {
        List<AssemblyConstraint> constraints = bestAlternative();
        for (AssemblyConstraint constraint : constraints) {
            labels += constraint.role() == Role.LABEL ? 1 : 0;
        }
        match(constraints);
        for (SourceOperand operand : operands) {
            place(operand);
        }
        for (SourceOperand operand : operands) {
            if (operand.isOutput()) {
                addOutput(operand);
            }
        }
        int exit = labels > 0 ? builder.addExits(labels) : -1;
        for (SourceOperand operand : operands) {
            if (!operand.isOutput() && mustBeRestored(operand)) {
                builder.preserve(operand.place().register(), operand.place().dwords());
            }
        }
        for (SourceOperand operand : operands) {
            if (!operand.isOutput() && operand.place != null) {
                addInput(operand);
            }
        }
        String template = AssemblyTemplate.expand(text.template(), statement.location(), "$$", this::spell);
        Node node = builder.build(template, text.module());
        node.addFlags(effects);
        defineResults(node, exit);
    }

    private Refusal refusal(AssemblyConstraint constraint, String problem) {
        return AssemblyPlace.refusal(code, constraint, problem);
    }

    /** The first of those with the fewest obstacles: a constant that the operand is not, or else an SGPR. */
    private List<AssemblyConstraint> bestAlternative() {
        List<AssemblyConstraint> best = AssemblyConstraint.parseAll(text.constraints(), 0);
        int count = Math.min(AssemblyConstraint.alternatives(text.constraints()), 32);
        for (int i = 1; i < count; i++) {
            List<AssemblyConstraint> other = AssemblyConstraint.parseAll(text.constraints(), i);
            best = obstacles(other) < obstacles(best) ? other : best;
        }
        return best;
    }

    private int obstacles(List<AssemblyConstraint> constraints) {
        int obstacles = 0;
        int next = 0;
        for (AssemblyConstraint constraint : constraints) {
            if (takesArgument(constraint) && next < statement.argCount()) {
                boolean isConstant = statement.arg(next++).isConstant() && constraint.hasAny(AssemblyConstants.LETTERS);
                if (!isConstant && !constraint.takesRegister() && !constraint.isMemory()) {
                    obstacles += constraints.size();
                } else if (!isConstant && constraint.hasAny("s") && !constraint.hasAny("vr")) {
                    obstacles++;
                }
            }
        }
        return obstacles;
    }

    private static boolean takesArgument(AssemblyConstraint constraint) {
        return constraint.role() == Role.INPUT || (constraint.role() == Role.OUTPUT && constraint.isIndirect());
    }

    /** What the statement gives, apart from the label that it went to. */
    private Type resultType() {
        Type type = statement.type();
        if (labels > 0 && !type.isAggregate()) {
            throw code.refusal("only callbr can have the inline assembly constraint '!i'");
        }
        return labels == 0 ? type : type.count() == 1 ? Type.VOID : type.member(0);
    }

    /** Pairs the constraints with the arguments and results. */
    private void match(List<AssemblyConstraint> constraints) {
        Type result = resultType();
        boolean isStruct = result.kind() == Type.Kind.STRUCT;
        long resultCount = result.isVoid() ? 0 : isStruct ? result.count() : 1;
        int results = 0;
        int arguments = 0;
        int label = 0;
        for (AssemblyConstraint constraint : constraints) {
            if (constraint.role() == Role.CLOBBER) {
                addClobber(constraint);
                clobbered.add(constraint.register());
            } else if (constraint.role() == Role.LABEL) {
                operands.add(new SourceOperand(constraint, null, Type.VOID));
                operands.getLast().spelling = AssemblyBuilder.label(++label);
            } else if (takesArgument(constraint)) {
                if (arguments == statement.argCount()) {
                    throw refusal(constraint, "has no operand to go with it");
                }
                operands.add(new SourceOperand(constraint, statement.arg(arguments), typeOf(constraint, arguments)));
                arguments++;
            } else if (results++ == resultCount) {
                throw refusal(constraint, "has no result to go with it");
            } else {
                operands.add(new SourceOperand(constraint, null, isStruct ? result.member(results - 1) : result));
            }
        }
        if (results != resultCount || arguments != statement.argCount()) {
            throw code.refusal("the inline assembly has operands without a constraint");
        }
    }

    private Type typeOf(AssemblyConstraint constraint, int argument) {
        Type type = statement.arg(argument).type();
        if (!constraint.isIndirect() || constraint.isMemory()) {
            return type;
        }
        Type element = text.parameters().get(argument).pointee();
        if (element == null || !type.isPointer()) {
            throw refusal(constraint, "needs a pointer with an elementtype");
        }
        return element;
    }

    /** SCC and M0 never hold a value across a statement, and other names stand for nothing on this hardware. */
    private void addClobber(AssemblyConstraint constraint) {
        String name = AssemblyPlace.withoutHalf(constraint.register());
        if (name.equals("memory")) {
            effects |= Flags.READS | Flags.WRITES;
            return;
        }
        int register = RegisterNames.parse(code.target(), name);
        if (AssemblyPlace.isAllocated(register, code.target())) {
            builder.addClobber(register);
        } else if (register == Operand.NONE && name.contains(":")) {
            throw refusal(constraint, "names no tuple of " + code.target() + ", which has at most 32 registers");
        }
    }

    private void place(SourceOperand operand) {
        AssemblyConstraint constraint = operand.constraint;
        if (constraint.role() == Role.LABEL) {
            return;
        }
        if (operand.type.isAggregate()) {
            throw refusal(constraint, "cannot hold a " + operand.type);
        }
        if (constraint.isMemory()) {
            operand.place = new AssemblyPlace(Bank.VECTOR, operand.type.dwords(), Operand.NONE, "", false);
            return;
        }
        if (constraint.tied() >= 0) {
            operand.place = tiedOutput(operand).place;
            return;
        }
        if (!operand.isOutput() && !constraint.isIndirect() && constraint.hasAny(AssemblyConstants.LETTERS)) {
            Node bits = code.join(values.words(values.of(operand.argument())));
            operand.constant = AssemblyConstants.of(constraint, operand.type, bits);
        }
        if (operand.constant.isPresent()) {
            return;
        }
        if (operand.argument != null
                && operand.argument.detail() instanceof Symbol symbol
                && operand.argument.is(Op.GLOBAL)
                && constraint.codes().equals("i")) {
            // That serves a comment. In an instruction the assembler refuses it.
            operand.spelling = SymbolNames.quote(symbol.name()).replace("$", "$$");
        } else {
            operand.place = AssemblyPlace.of(code, constraint, operand.type);
        }
    }

    private SourceOperand tiedOutput(SourceOperand input) {
        int index = input.constraint.tied();
        SourceOperand output = index < operands.size() ? operands.get(index) : input;
        if (input.isOutput()
                || !output.isOutput()
                || output.place == null
                || output.type.isBool() != input.type.isBool()) {
            throw refusal(input.constraint, "names no output of the operand's size");
        }
        return output;
    }

    /** The operand before or after this one that is the other half of its register. */
    private @Nullable SourceOperand otherHalf(SourceOperand operand) {
        AssemblyPlace place = operand.place();
        for (int i = 0; i < operands.size() && !place.half().isEmpty(); i++) {
            SourceOperand other = operands.get(i);
            if (other.place != null
                    && other.isOutput() == operand.isOutput()
                    && other.place.register() == place.register()
                    && !other.place.half().isEmpty()
                    && !other.place.half().equals(place.half())) {
                return other;
            }
        }
        return null;
    }

    private void addOutput(SourceOperand output) {
        AssemblyPlace place = output.place();
        SourceOperand other = otherHalf(output);
        if (place.isSpecial(code.target())) {
            output.number = builder.addCopyOf(place.register(), place.dwords());
            effects |= Flags.CONVERGENT;
        } else if (other != null && other.number >= 0) {
            output.number = other.number;
        } else {
            output.number = builder.addOutput(place.toConstraint(-1, output.constraint.isEarly()));
        }
        output.spelling = spelling(output);
    }

    private String spelling(SourceOperand operand) {
        AssemblyPlace place = operand.place();
        return place.register() == Operand.NONE
                ? AssemblyTemplate.hole(operand.number)
                : builder.name(place.register()) + place.half();
    }

    /** The code after the statement relies on EXEC and its like, unless the statement says that it sets them. */
    private boolean mustBeRestored(SourceOperand input) {
        AssemblyPlace place = input.place;
        return place != null
                && place.isSpecial(code.target())
                && Operand.isSgpr(place.register())
                && place.register() != M0
                && input.constraint.tied() < 0;
    }

    private void addInput(SourceOperand input) {
        AssemblyPlace place = input.place();
        SourceOperand other = otherHalf(input);
        if (other != null && other.number >= 0) {
            input.number = other.number;
        } else if (place.isSpecial(code.target()) && place.register() != M0) {
            if (!Operand.isSgpr(place.register()) && !AssemblyBuilder.isScc(place.register())) {
                throw refusal(input.constraint, "names a register that cannot be written");
            }
            builder.addValueFor(
                    place.register(), place.dwords(), place.isMask() ? code.ballot(bits(input)) : bits(input));
        } else {
            int tied = input.constraint.tied() < 0 || place.register() == M0 ? -1 : tiedOutput(input).number;
            Node bits = other == null ? bits(input) : code.or(bits(input), bits(other));
            // An undefined value needs no operand of its own where an output has the registers.
            input.number = tied >= 0 && bits.is(Op.UNDEF) && place.register() != Operand.NONE
                    ? tied
                    : builder.addInput(place.toConstraint(tied, false), bits);
        }
        input.spelling = spelling(input);
    }

    /** An input as it lies in its registers. */
    private Node bits(SourceOperand input) {
        AssemblyPlace place = input.place();
        Value value = input.constraint.isIndirect() && !input.constraint.isMemory()
                ? memory.load(target(input, false), 0, input.type)
                : values.of(input.argument());
        if (place.isMask()) {
            return values.whole(value);
        }
        Node[] words = values.words(value);
        if (words.length != place.dwords()) {
            int given = Math.min(words.length, place.dwords());
            words = Arrays.copyOf(words, place.dwords());
            Arrays.fill(words, given, words.length, code.i32(0));
        }
        return switch (place.half()) {
            case ".l" -> code.zeroExtend(words[0], 16);
            case ".h" -> code.shl(words[0], 16);
            default -> code.join(words);
        };
    }

    /** The memory of an indirect operand. */
    private Memory.Place target(SourceOperand operand, boolean writes) {
        Node pointer = operand.argument();
        Access access = Access.plain(pointer.type().addressSpace(), (int) operand.type.storeSize(), 1);
        return memory.placeOf(pointer, access, writes);
    }

    private String spell(String number, String modifier) {
        if (number.isEmpty()) {
            if (!modifier.equals("uid")) {
                throw code.refusal("inline assembly has a '$' that names no operand");
            }
            return Integer.toString(statement.id());
        }
        int index = index(number);
        if (index >= operands.size()) {
            return clobbered.get(index - operands.size());
        }
        SourceOperand operand = operands.get(index);
        if (operand.constant.isPresent() && List.of("", "c", "r", "a", "n", "s").contains(modifier)) {
            long value = operand.constant.getAsLong();
            return Long.toString(modifier.equals("n") ? -value : modifier.equals("s") ? -value & 31 : value);
        }
        boolean isLabel = operand.constraint.role() == Role.LABEL;
        if (modifier.isEmpty() || modifier.equals(isLabel ? "l" : "r")) {
            return operand.spelling;
        }
        throw code.refusal("inline assembly cannot print operand " + number + " with '" + modifier + "'");
    }

    private int index(String number) {
        try {
            int index = Integer.parseInt(number);
            if (index >= 0 && index < operands.size() + clobbered.size()) {
                return index;
            }
        } catch (NumberFormatException malformed) {
            throw code.refusal("inline assembly has a malformed operand '" + number + "'");
        }
        throw code.refusal("inline assembly has no operand " + number);
    }

    private void defineResults(Node node, int exit) {
        // The results must directly follow their node, before anything that is made from them.
        Node[] results = new Node[node.detail(Bindings.class).outputs().size()];
        for (SourceOperand output : operands) {
            if (output.isOutput() && results[output.number] == null) {
                AssemblyPlace place = output.place();
                Type type = place.isMask() ? Type.I1 : Type.dwords(place.dwords());
                results[output.number] = code.add(Op.RESULT, type, output.number, node);
            }
        }
        Node taken = exit < 0 ? null : code.add(Op.RESULT, Type.I32, exit, node);
        List<Value> members = new ArrayList<>();
        for (SourceOperand output : operands) {
            if (output.isOutput() && output.constraint.isIndirect()) {
                memory.store(target(output, true), 0, valueOf(output, results[output.number]));
            } else if (output.isOutput()) {
                members.add(valueOf(output, results[output.number]));
            }
        }
        if (resultType().isAggregate()) {
            members = new ArrayList<>(List.of(values.fromMembers(resultType(), members.toArray(new Value[0]))));
        }
        if (taken != null) {
            members.add(values.fromBits(Type.I32, taken));
            values.define(statement, values.fromMembers(statement.type(), members.toArray(new Value[0])));
        } else if (!members.isEmpty()) {
            values.define(statement, members.getFirst());
        }
    }

    private Value valueOf(SourceOperand output, Node result) {
        if (output.place().isMask()) {
            return values.fromWhole(output.type, result);
        }
        return values.fromBits(output.type, output.place().half().equals(".h") ? code.lshr(result, 16) : result);
    }
}
