package wavesmith.compiler.machine.regalloc;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import wavesmith.compiler.abi.Convention;
import wavesmith.compiler.analysis.DeadCode;
import wavesmith.compiler.ir.Attributes;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.Bindings.Constraint;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Feature;
import wavesmith.isa.Opcodes;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** Makes machine functions that compute nothing useful, but demand of the allocator all that can be demanded. */
final class RandomFunction {
    private static final int[] WIDTHS = {1, 1, 1, 1, 2, 2, 3, 4, 8};

    private final Random random;
    private final Function function;
    private final Builder builder;
    private final List<Bank> banks = new ArrayList<>(List.of(Bank.VECTOR, Bank.VECTOR, Bank.SCALAR));
    private final boolean makesCalls;

    /** The current value of each variable, which keeps its bank and width. */
    private Node[] variables = {};

    private RandomFunction(Target target, long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        function = new Function("random" + seed, 0, target);
        builder = new Builder(function);
        makesCalls = random.nextInt(4) == 0;
        if (target.has(Feature.AGPRS) && random.nextInt(4) == 0) {
            banks.add(Bank.ACCUMULATOR);
        }
    }

    static Function make(Target target, long seed) {
        return new RandomFunction(target, seed).build();
    }

    private Function build() {
        function.declare(random.nextInt(3) != 0, List.of(), Parameter.of(Type.VOID), false);
        Map<String, String> limits = random.nextInt(4) == 0
                ? Map.of()
                : Map.of(
                        "amdgpu-num-vgpr",
                        "" + (28 + random.nextInt(30)),
                        "amdgpu-num-sgpr",
                        "" + (36 + random.nextInt(30)));
        function.setAttributes(new Attributes(limits, Map.of(), Attributes.FloatMode.DEFAULT, 256, List.of(), 0, 0));
        function.frame().allocate(random.nextInt(5) == 0 ? 4080 : 0, 4);
        builder.atEnd(function.newBlock());
        List<Constraint> arriving = fixed(Convention.RETURN_ADDRESS, Operand.vgpr(0, 1), Operand.sgpr(4, 2));
        Node[] arrived = bound(Op.ENTRY, Bindings.of(List.of(), arriving, null));
        variables = new Node[] {arrived[1], arrived[2]};
        Node[] all = new Node[4 + random.nextInt(60)];
        for (int i = 0; i < all.length; i++) {
            all[i] = i < 2 ? variables[i] : fresh(pick(banks), WIDTHS[random.nextInt(WIDTHS.length)]);
        }
        variables = all;
        statements(3);
        for (Node variable : variables) {
            if (random.nextBoolean()) {
                bound(Op.INLINE_ASM, Bindings.of(List.of(anyPlaceFor(variable)), List.of(), null), variable);
            }
        }
        List<Constraint> leaving = fixed(Convention.RETURN_ADDRESS, Operand.vgpr(0, 1), Operand.vgpr(1, 1));
        bound(Op.RETURN, Bindings.of(leaving, List.of(), null), arrived[0], loose(Bank.VECTOR), loose(Bank.VECTOR));
        DeadCode.remove(function);
        function.setStage(Function.Stage.MACHINE);
        return function;
    }

    private static List<Constraint> fixed(Integer... registers) {
        return List.of(registers).stream().map(Constraint::fixed).toList();
    }

    private Constraint anyPlaceFor(Node value) {
        return Constraint.any(value.bank(), function.width(value));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static Node in(Bank bank, Node node) {
        node.setBank(bank);
        return node;
    }

    private Node[] bound(Op op, Bindings bindings, Node... arguments) {
        Node node = builder.withDetail(op, Type.VOID, bindings, arguments);
        node.addFlags(Flags.PINNED);
        Node[] results = new Node[bindings.outputs().size()];
        for (int i = 0; i < results.length; i++) {
            Constraint output = bindings.outputs().get(i);
            results[i] = in(output.bank(), builder.result(node, i, Type.dwords(output.dwords())));
        }
        return results;
    }

    private Node fresh(Bank bank, int width) {
        return bound(Op.INLINE_ASM, Bindings.of(List.of(), List.of(Constraint.any(bank, width)), null))[0];
    }

    // Control flow.

    private void statements(int depth) {
        for (int count = random.nextInt(12); count > 0; count--) {
            int choice = random.nextInt(depth == 0 ? 8 : 10);
            if (choice < 8) {
                int variable = random.nextInt(variables.length);
                variables[variable] = expression(variables[variable].bank(), function.width(variables[variable]));
            } else if (choice == 8) {
                conditional(depth - 1);
            } else {
                loop(depth - 1);
            }
        }
    }

    private void branch(Block ifTrue, Block ifFalse) {
        Node condition = random.nextBoolean()
                ? in(Bank.SCC, builder.machine(Opcodes.S_CMP_EQ_U32, Type.I1, value(Bank.SCALAR, 1), builder.i32(1)))
                : compare();
        builder.branch(condition, ifTrue, ifFalse);
    }

    private void conditional(int depth) {
        Block join = function.newBlock();
        Block[] arms = {function.newBlock(), random.nextBoolean() ? function.newBlock() : join};
        branch(arms[0], arms[1]);
        Node[] before = variables;
        List<Node[]> incoming = new ArrayList<>();
        if (arms[1] == join) {
            incoming.add(before);
        }
        for (Block arm : arms) {
            if (arm != join) {
                variables = before.clone();
                builder.atEnd(arm);
                statements(depth);
                builder.jump(join);
                incoming.add(variables);
            }
        }
        builder.atEnd(join);
        variables = before.clone();
        for (int i = 0; i < variables.length; i++) {
            if (incoming.get(0)[i] != incoming.get(1)[i]) {
                Node phi = builder.phi(join, before[i].type(), orConstant(incoming.get(0)[i]), incoming.get(1)[i]);
                variables[i] = in(before[i].bank(), phi);
            }
        }
    }

    private Node orConstant(Node value) {
        int choice = random.nextInt(12);
        if (choice == 0 && function.width(value) <= 2) {
            return function.constant(value.type(), random.nextLong());
        }
        return choice == 1 ? function.undef(value.type()) : value;
    }

    private void loop(int depth) {
        Block header = function.newBlock();
        Block exit = function.newBlock();
        builder.jump(header);
        builder.atEnd(header);
        Node[] phis = new Node[variables.length];
        for (int i = 0; i < phis.length; i++) {
            if (random.nextInt(3) == 0) {
                phis[i] = in(variables[i].bank(), builder.phi(header, variables[i].type(), orConstant(variables[i])));
                variables[i] = phis[i];
            }
        }
        statements(depth);
        for (int i = 0; i < phis.length; i++) {
            if (phis[i] != null) {
                phis[i].addArg(random.nextInt(3) == 0 ? value(phis[i].bank(), function.width(phis[i])) : variables[i]);
            }
        }
        branch(header, exit);
        builder.atEnd(exit);
    }

    // Values.

    /** A variable, a part of one, or a tuple of such. */
    private Node value(Bank bank, int width) {
        for (int attempt = 0; attempt < 6; attempt++) {
            Node variable = variables[random.nextInt(variables.length)];
            int spare = function.width(variable) - width;
            if (variable.bank() == bank && spare >= 0) {
                return spare == 0
                        ? variable
                        : in(bank, builder.add(Op.EXTRACT, Type.dwords(width), random.nextInt(spare + 1), variable));
            }
        }
        return width == 1
                ? in(bank, builder.add(Op.COPY, Type.I32, 0, builder.i32(random.nextInt(99))))
                : tuple(bank, width);
    }

    /** Whatever a tuple or a binding of the bank may take. */
    private Node loose(Bank bank) {
        return orConstant(value(bank != Bank.SCALAR && random.nextInt(6) == 0 ? pick(banks) : bank, 1));
    }

    private Node tuple(Bank bank, int width) {
        List<Node> parts = new ArrayList<>();
        for (int left = width; left > 0; left -= function.width(parts.getLast())) {
            parts.add(left < width && random.nextBoolean() ? value(bank, 1 + random.nextInt(left)) : loose(bank));
        }
        return in(bank, builder.add(Op.TUPLE, Type.dwords(width), 0, parts.toArray(new Node[0])));
    }

    private Node compare() {
        return in(Bank.SCALAR, builder.machine(Opcodes.V_CMP_EQ_U32, vector(), vector()));
    }

    private Node vector() {
        return value(Bank.VECTOR, 1);
    }

    private Node expression(Bank bank, int width) {
        int choice = random.nextInt(8);
        if (choice == 0) {
            return value(bank, width);
        } else if (choice == 1 && width > 1) {
            return tuple(bank, width);
        } else if (choice == 2 && makesCalls && bank == Bank.VECTOR && width == 1) {
            return call();
        }
        return choice < 5 ? assembly(bank, width) : in(bank, instruction(bank, width));
    }

    private Node instruction(Bank bank, int width) {
        if (bank == Bank.SCALAR && width <= 2) {
            return builder.machine(
                    width == 1 ? Opcodes.S_LOAD_B32 : Opcodes.S_LOAD_B64, value(bank, 2), builder.none());
        } else if (bank != Bank.SCALAR && width == 4 && function.target().has(Feature.AGPRS)) {
            return builder.machine(
                    Opcodes.V_MFMA_F32_16X16X16_F16, value(bank, 2), value(Bank.VECTOR, 2), value(bank, 4));
        } else if (bank != Bank.VECTOR || width > 2) {
            return fresh(bank, width);
        } else if (width == 2) {
            return builder.machine(Opcodes.V_MAD_U64_U32, vector(), value(Bank.SCALAR, 1), value(bank, 2));
        }
        return switch (random.nextInt(4)) {
            case 0 -> builder.machine(Opcodes.V_FMAC_F32, vector(), vector(), vector());
            case 1 -> builder.machine(Opcodes.V_CNDMASK_B32, vector(), vector(), compare());
            case 2 -> builder.machine(Opcodes.V_DIV_FMAS_F32, vector(), vector(), vector(), compare());
            default -> builder.machine(Opcodes.V_ADD_CO_U32, vector(), vector());
        };
    }

    private Node call() {
        function.frame().setHasCalls();
        List<Constraint> inputs = new ArrayList<>(List.of(Constraint.any(Bank.SCALAR, 2)));
        inputs.addAll(fixed(Operand.sgpr(4, 2), Operand.vgpr(0, 1), Operand.vgpr(1, 1), Operand.vgpr(31, 1)));
        Bindings bindings = Bindings.of(inputs, fixed(Operand.vgpr(0, 1), Operand.vgpr(1, 1)), null);
        Node[] arguments = {value(Bank.SCALAR, 2), value(Bank.SCALAR, 2), loose(Bank.VECTOR), vector(), vector()};
        return bound(Op.CALL, bindings, arguments)[random.nextInt(2)];
    }

    private Node assembly(Bank bank, int width) {
        int kind = RegisterFile.kindOf(bank);
        int place = random.nextInt(6) == 0 ? Operand.register(kind, 4, width) : Operand.NONE;
        List<Constraint> outputs =
                List.of(new Constraint(bank, width, place, -1, random.nextInt(3) == 0), Constraint.any(pick(banks), 1));
        Node[] arguments = {value(bank, width), value(pick(banks), 1 + random.nextInt(2)), value(bank, 1)};
        List<Constraint> inputs = List.of(
                new Constraint(bank, width, Operand.NONE, random.nextBoolean() ? 0 : -1, false),
                anyPlaceFor(arguments[1]),
                random.nextInt(6) == 0 ? Constraint.fixed(Operand.register(kind, 2, 1)) : anyPlaceFor(arguments[2]));
        List<Integer> clobbers = random.nextInt(5) == 0 ? List.of(Operand.register(kind, 0, 2)) : List.of();
        return bound(Op.INLINE_ASM, new Bindings(inputs, outputs, clobbers, "", null), arguments)[0];
    }
}
