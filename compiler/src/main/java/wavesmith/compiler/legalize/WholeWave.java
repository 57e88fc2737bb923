package wavesmith.compiler.legalize;

import static wavesmith.isa.Opcodes.*;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Frame;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Encoding;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcode;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.text.Printer;

/**
 * Computes the operand of {@code llvm.amdgcn.strict.wwm} in every lane, active or not. Any ordinary register may hold a
 * live value in its inactive lanes, so the computation becomes one assembly statement on registers that the frame keeps
 * apart, which the template calls {@code ${:w0}}, {@code ${:w1}} and so on.
 */
final class WholeWave {
    private static final int MAX_VALUES = 256;
    private static final int FIRST_SCALAR = 2;
    private static final int SCALARS = 4;

    private final SizedBuilder code;
    private final IntrinsicCall call;
    private final Target target;
    private final Printer printer;
    private final StringBuilder text = new StringBuilder();
    private final List<Node> inputs = new ArrayList<>();

    /** The values in an order in which they can be computed, with the register and the unserved users of each. */
    private final List<Node> order = new ArrayList<>();

    private final int[] registers = new int[MAX_VALUES];
    private final int[] users = new int[MAX_VALUES];
    private final BitSet taken = new BitSet();
    private int registerCount;

    WholeWave(SizedBuilder code, IntrinsicCall call) {
        this.code = code;
        this.call = call;
        this.target = code.target();
        this.printer = new Printer(target);
    }

    /** For the active lanes this is just the value. No other select has a constant condition. */
    static Node setInactive(SizedBuilder code, Node value, Node inactive) {
        return code.op(Op.SELECT32, code.bool(true), value, inactive);
    }

    static boolean setsInactive(Node node) {
        return node.is(Op.SELECT32) && node.arg(0).isConstant();
    }

    Node compute(Node result) {
        visit(result, 0);
        emit(maskMove(), savedExec(), target.exec());
        setExec(Operand.inlineInteger(-1));
        for (int i = 0; i < order.size(); i++) {
            int number = taken.nextClearBit(0);
            taken.set(number);
            registerCount = Math.max(registerCount, number + 1);
            registers[i] = Operand.vgpr(number, 1);
            compute(order.get(i), registers[i]);
            for (Node operand : operands(order.get(i))) {
                int index = order.indexOf(operand);
                taken.set(Operand.number(registers[index]), --users[index] > 0);
            }
        }
        setExec(savedExec());
        text.append("v_mov_b32 $0, ").append(name(registerOf(result)));

        Frame frame = code.function().frame();
        frame.allocateLanes(Math.max(0, registerCount * target.waveSize() - frame.allocateLanes(0)));
        Bindings.Constraint vector = Bindings.Constraint.any(Bank.VECTOR, 1);
        List<Integer> clobbers = List.of(Operand.sgpr(0, SCALARS), target.vcc());
        Bindings bindings = new Bindings(
                Collections.nCopies(inputs.size(), vector), List.of(vector), clobbers, text.toString(), null);
        Node statement = code.withDetail(Op.INLINE_ASM, Type.VOID, bindings, inputs.toArray(new Node[0]));
        statement.addFlags(Flags.CONVERGENT | Flags.PINNED);
        return code.result(statement, 0, Type.I32);
    }

    private void visit(Node node, int depth) {
        if (!order.contains(node)) {
            for (Node operand : depth < MAX_VALUES ? operands(node) : List.<Node>of()) {
                visit(operand, depth + 1);
            }
            if (order.size() == MAX_VALUES) {
                throw call.refusal("has an operand that takes more than " + MAX_VALUES + " steps to compute");
            }
            order.add(node);
        }
        users[order.indexOf(node)]++;
    }

    /** A parameter is undefined in the inactive lanes, so any value will do for them. */
    private static boolean isInput(Node node) {
        return node.op().isFloating() || node.is(Op.PARAM) || EvidentUniformity.holds(node);
    }

    /** The values that a node needs in all lanes. */
    private static List<Node> operands(Node node) {
        if (setsInactive(node)) {
            return List.of(node.arg(2));
        }
        return isInput(node) || !(node.is(Op.MACHINE) || node.op().hasSignature()) ? List.of() : List.of(node.args());
    }

    private int registerOf(Node node) {
        return registers[order.indexOf(node)];
    }

    private void compute(Node node, int to) {
        if (node.type().dwords() != 1) {
            throw unsupported();
        }
        if (setsInactive(node)) {
            emit(V_MOV_B32, to, registerOf(node.arg(2)));
            copyActiveLanes(node.arg(1), to);
        } else if (node.op().isFloating()) {
            text.append("v_mov_b32 ")
                    .append(name(to))
                    .append(", ")
                    .append((int) node.signedValue())
                    .append('\n');
        } else if (isInput(node)) {
            readInput(node, to);
        } else if (node.is(Op.MACHINE)) {
            instruction(node, to);
        } else {
            operation(node, to);
        }
    }

    private void readInput(Node node, int to) {
        copyActiveLanes(node.type().isBool() ? code.select(node, -1, 0) : node, to);
        if (!node.is(Op.PARAM)
                || code.function()
                                .signature()
                                .pieces()
                                .get((int) node.immediate())
                                .bank()
                        == Bank.SCALAR) {
            setExec(savedExec());
            emit(V_READFIRSTLANE_B32, scalar(0), to);
            setExec(Operand.inlineInteger(-1));
            emit(V_MOV_B32, to, scalar(0));
        }
    }

    private void copyActiveLanes(Node value, int to) {
        inputs.add(value);
        setExec(savedExec());
        text.append("v_mov_b32 ")
                .append(name(to))
                .append(", $")
                .append(inputs.size())
                .append('\n');
        setExec(Operand.inlineInteger(-1));
    }

    /** A bool is all ones or zero in each lane. */
    private void operation(Node node, int to) {
        int[] sources = operands(node).stream().mapToInt(this::registerOf).toArray();
        switch (node.op()) {
            case SHL32 -> emit(V_LSHLREV_B32, to, sources[1], sources[0]);
            case LSHR32 -> emit(V_LSHRREV_B32, to, sources[1], sources[0]);
            case ASHR32 -> emit(V_ASHRREV_I32, to, sources[1], sources[0]);
            case SELECT32 -> emit(V_BFI_B32, to, sources[0], sources[1], sources[2]);
            case FMA32 -> emit(V_FMA_F32, to, sources[0], sources[1], sources[2]);
            case FCANON32 -> emit(V_MAX_F32, to, sources[0], sources[0]);
            case FNEG32 ->
                emit(Instruction.of(V_XOR_B32, to, Operand.LITERAL_MARKER, sources[0])
                        .withLiteral(Integer.MIN_VALUE)
                        .withEncoding(Encoding.E32));
            case READFIRSTLANE -> {
                emit(V_READFIRSTLANE_B32, scalar(0), sources[0]);
                emit(V_MOV_B32, to, scalar(0));
            }
            case ICMP32 -> {
                String relation = Predicate.name(node.immediate());
                String name = "v_cmp_" + relation.substring(relation.length() - 2)
                        + (Predicate.isSigned(node.immediate()) ? "_i32" : "_u32");
                emit(Objects.requireNonNull(Opcode.named(name)).id(), target.vcc(), sources[0], sources[1]);
                emit(V_CNDMASK_B32, to, Operand.inlineInteger(0), Operand.inlineInteger(-1), target.vcc());
            }
            default -> emit(binaryOpcode(node.op()), to, sources[0], sources[1]);
        }
    }

    private int binaryOpcode(Op op) {
        return switch (op) {
            case ADD32 -> V_ADD_NC_U32;
            case SUB32 -> V_SUB_NC_U32;
            case MUL32 -> V_MUL_LO_U32;
            case AND32, ANDB -> V_AND_B32;
            case OR32, ORB -> V_OR_B32;
            case XOR32, XORB -> V_XOR_B32;
            case SMIN32 -> V_MIN_I32;
            case SMAX32 -> V_MAX_I32;
            case UMIN32 -> V_MIN_U32;
            case UMAX32 -> V_MAX_U32;
            case FADD32 -> V_ADD_F32;
            case FMUL32 -> V_MUL_F32;
            case FMIN32 -> V_MIN_F32;
            case FMAX32 -> V_MAX_F32;
            default -> throw unsupported();
        };
    }

    private void instruction(Node node, int to) {
        Opcode opcode = node.opcode();
        if (node.has(Flags.READS | Flags.WRITES)
                || opcode.defCount() != 1
                || node.type().isBool()
                || opcode.has(Trait.READS_VCC)
                || node.isMachine(V_WRITELANE_B32)) {
            throw unsupported();
        }
        boolean isScalar = !opcode.def(0).allows(Operand.VGPR);
        int[] sources = new int[opcode.sourceCount()];
        int scalars = 0;
        for (int i = 0; i < node.argCount(); i++) {
            int register = registerOf(node.arg(i));
            if (i == opcode.tiedSource() || i == sources.length) {
                emit(V_MOV_B32, to, register);
                register = to;
            } else if (!opcode.source(i).allows(Operand.VGPR)) {
                emit(V_READFIRSTLANE_B32, scalar(scalars), register);
                register = scalar(scalars++);
            }
            if (i < sources.length) {
                sources[i] = register;
            }
        }
        Instruction instruction = new Instruction(opcode, new int[] {isScalar ? scalar(0) : to}, sources);
        emit(instruction
                .withEncoding(node.encoding())
                .withModifiers(node.modifiers())
                .withOffset((int) node.immediate()));
        if (isScalar) {
            emit(V_MOV_B32, to, scalar(0));
        }
    }

    private Refusal unsupported() {
        return new Refusal(
                code.location(),
                call.fullName() + " has an operand that cannot be computed in inactive lanes",
                "make it from llvm.amdgcn.set.inactive and uniform values, by 32-bit arithmetic and lane exchanges");
    }

    // Text.

    private static int scalar(int index) {
        return Operand.sgpr(FIRST_SCALAR + index, 1);
    }

    private int savedExec() {
        return Operand.sgpr(0, target.laneMaskWidth());
    }

    private int maskMove() {
        return target.laneMaskWidth() == 2 ? S_MOV_B64 : S_MOV_B32;
    }

    private void setExec(int mask) {
        emit(maskMove(), target.exec(), mask);
    }

    private static String name(int register) {
        return "${:w" + Operand.number(register) + "}";
    }

    private void emit(int opcode, int... operands) {
        emit(Instruction.of(opcode, operands));
    }

    private void emit(Instruction instruction) {
        text.append(printer.print(instruction).replaceAll("\\bv(\\d+)\\b", "\\${:w$1}"))
                .append('\n');
    }
}
