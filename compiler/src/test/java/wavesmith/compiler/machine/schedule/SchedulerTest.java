package wavesmith.compiler.machine.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static wavesmith.isa.Opcodes.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.object.code.Accesses;
import wavesmith.isa.Target;

class SchedulerTest {
    /** One block of machine nodes in the making. */
    private static final class Kernel {
        final Function function;
        final Builder builder;
        final Node base;

        Kernel(String target) {
            function = new Function("kernel", 0, Target.named(target));
            builder = new Builder(function);
            builder.atEnd(function.newBlock());
            base = vector(V_MOV_B32, builder.i32(0));
        }

        Node make(int opcode, Type type, Bank bank, Node... arguments) {
            Node node = builder.machine(opcode, type, arguments);
            node.setBank(bank);
            return node;
        }

        Node vector(int opcode, Node... arguments) {
            return make(opcode, Type.I32, Bank.VECTOR, arguments);
        }

        Node load(Node address, int offset, int object) {
            return access(vector(GLOBAL_LOAD_B32, address, builder.none(), builder.none()), offset, object);
        }

        Node ldsLoad(int offset) {
            Node load = vector(DS_LOAD_B32, base);
            load.setImmediate(offset);
            load.setDetail(Access.plain(AddressSpace.LDS, 4, 4));
            return load;
        }

        Node product(Node factor, Node sum) {
            return vector(V_MFMA_F32_16X16X4_F32, factor, base, sum);
        }

        Node store(Node address, int offset, int object, Node value) {
            return access(make(GLOBAL_STORE_B32, Type.VOID, Bank.NONE, address, builder.none(), value), offset, object);
        }

        private static Node access(Node node, int offset, int object) {
            node.setImmediate(offset);
            node.setDetail(Access.plain(AddressSpace.GLOBAL, 4, 4).ofObject(object));
            return node;
        }

        Node softWait(int accesses) {
            Node wait = make(S_WAITCNT, Type.VOID, Bank.NONE);
            wait.addFlags(Flags.SOFT_WAIT);
            wait.setImmediate(accesses);
            return wait;
        }

        List<Node> nodes() {
            List<Node> nodes = new ArrayList<>();
            for (Node node = function.entry().first(); node != null; node = node.next()) {
                nodes.add(node);
            }
            return nodes;
        }

        List<Node> schedule() {
            builder.add(Op.RETURN, Type.VOID, 0);
            Scheduler.run(function);
            return nodes();
        }
    }

    @Test
    void aTableIsReadBehindTheLoadThatWaitsForAnArgument() {
        Kernel kernel = new Kernel("gfx942");
        Node none = kernel.builder.none();
        Node pointer = kernel.make(S_GETPC_B64, Type.I64, Bank.SCALAR);
        Node argument = kernel.make(S_LOAD_B32, Type.I32, Bank.SCALAR, pointer, none);
        argument.setDetail(Access.constant(4, 4));
        Node load = kernel.load(kernel.vector(V_ADD_NC_U32, argument, kernel.base), 0, 1);
        Node table = kernel.make(S_LOAD_B32, Type.I32, Bank.SCALAR, pointer, none);
        table.setDetail(Access.plain(AddressSpace.CONSTANT, 4, 4).with(Access.INVARIANT | Access.UNCLOBBERED));
        kernel.store(kernel.base, 0, 2, kernel.vector(V_ADD_NC_U32, table, load));

        assertThat(kernel.schedule()).containsSubsequence(argument, load, table);
    }

    @Test
    void aCopyToLdsLetsALongRunOfProductsStart() {
        Kernel kernel = new Kernel("gfx942");
        Node none = kernel.builder.none();
        Node copy = kernel.make(GLOBAL_LOAD_LDS_B32, Type.VOID, Bank.NONE, kernel.base, none, kernel.builder.i32(0));
        copy.setDetail(Access.plain(AddressSpace.LDS, 4, 4).ofObject(1).with(Access.COPIES_TO_LDS));
        copy.addFlags(Flags.READS | Flags.WRITES);
        Node factor = kernel.ldsLoad(0);
        factor.setDetail(factor.access().ofObject(2));
        Node sum = kernel.base;
        for (int i = 0; i < 26; i++) {
            sum = kernel.product(factor, sum);
        }
        kernel.store(kernel.base, 0, 3, sum);

        assertThat(kernel.schedule()).containsSubsequence(factor, copy, sum);
    }

    @Test
    void independentLoadsShareOneWait() {
        Kernel kernel = new Kernel("gfx1100");
        for (int i = 0; i < 8; i++) {
            Node address = kernel.vector(V_ADD_NC_U32, kernel.builder.i32(i), kernel.base);
            kernel.store(kernel.base, 4 * i, 2, kernel.vector(V_NOT_B32, kernel.load(address, 0, 1)));
        }
        assertThat(roundTrips(kernel.nodes())).isEqualTo(8);
        assertThat(roundTrips(kernel.schedule())).isEqualTo(1);
    }

    @Test
    void storesGoInOneRunOnRdna() {
        Kernel kernel = new Kernel("gfx1201");
        for (int i = 0; i < 8; i++) {
            kernel.store(kernel.base, 4 * i, 1, kernel.vector(V_ADD_NC_U32, kernel.builder.i32(i), kernel.base));
        }
        List<Node> order = kernel.schedule();
        assertThat(order.subList(order.size() - 9, order.size() - 1))
                .allMatch(node -> node.isMachine(GLOBAL_STORE_B32));
    }

    @Test
    void aLoadPassesOnlyTheStoresThatItCannotMeet() {
        Kernel kernel = new Kernel("gfx1100");
        Node store = kernel.store(kernel.base, 0, 1, kernel.load(kernel.base, 16, 1));
        Node apart = kernel.load(kernel.base, 4, 1);
        Node overlapping = kernel.load(kernel.base, 2, 1);
        kernel.store(kernel.base, 32, 1, kernel.vector(V_XOR_B32, apart, overlapping));
        assertThat(kernel.schedule()).containsSubsequence(apart, store, overlapping);
    }

    @Test
    void noLoadCrossesAFenceAndNothingASchedulingBarrier() {
        Kernel kernel = new Kernel("gfx1100");
        Node first = kernel.vector(V_RCP_F32, kernel.load(kernel.base, 0, 1));
        Node fence = kernel.softWait(0);
        Node second = kernel.load(kernel.base, 4, 1);
        Node user = kernel.vector(V_NOT_B32, first);
        Node barrier = kernel.softWait(Accesses.NO_MOTION);
        Node filler = kernel.vector(V_NOT_B32, kernel.base);
        kernel.store(filler, 0, 2, kernel.vector(V_XOR_B32, user, second));
        assertThat(kernel.schedule()).containsSubsequence(fence, second).containsSubsequence(user, barrier, filler);
    }

    @Test
    void batchesStayWithinTheRegistersOfTheBestOccupancy() {
        Kernel kernel = new Kernel("gfx942");
        List<Node> loads = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            loads.add(kernel.load(kernel.base, 4 * i, 1));
        }
        Node sum = kernel.base;
        for (Node load : loads) {
            sum = kernel.vector(V_ADD_NC_U32, sum, load);
        }
        kernel.store(kernel.base, 0, 2, sum);
        List<Node> order = kernel.schedule();
        assertThat(peakPressure(order)).isLessThanOrEqualTo(64);
        // Between three quarters and all of the 58 free registers are being loaded at any time.
        assertThat(roundTrips(order)).isBetween(4, 5);
    }

    @Test
    void aTiledProductAdvancesOneStepAtATime() {
        Kernel kernel = new Kernel("gfx942");
        int size = 5;
        int depth = 16;
        Node[][] factors = new Node[2 * size][depth];
        for (int i = 0; i < 2 * size * depth; i++) {
            factors[i / depth][i % depth] = kernel.ldsLoad(0);
        }
        for (int cell = 0; cell < size * size; cell++) {
            Node sum = kernel.base;
            for (int k = 0; k < depth; k++) {
                sum = kernel.vector(V_FMA_F32, factors[cell / size][k], factors[size + cell % size][k], sum);
            }
            kernel.store(kernel.base, 4 * cell, 1, sum);
        }
        // Cell by cell, one whole factor of 80 registers would stay live.
        assertThat(peakPressure(kernel.schedule())).isLessThanOrEqualTo(64);
    }

    @Test
    void independentWorkFillsTheWaitStatesAfterACompare() {
        Kernel kernel = new Kernel("gfx942");
        Node compare = kernel.make(V_CMP_EQ_U32, Type.I1, Bank.SCALAR, kernel.base, kernel.base);
        Node select = kernel.vector(V_CNDMASK_B32, kernel.base, kernel.base, compare);
        Node other = kernel.vector(V_NOT_B32, kernel.vector(V_BFREV_B32, kernel.base));
        kernel.store(other, 0, 1, select);
        List<Node> order = kernel.schedule();
        assertThat(order.indexOf(select) - order.indexOf(compare)).isEqualTo(3);
    }

    @Test
    void extractsOfOnePartTakeOneRegister() {
        Kernel kernel = new Kernel("gfx1100");
        Node pair = kernel.make(V_LSHLREV_B64, Type.I64, Bank.VECTOR, kernel.base, kernel.base);
        Node address = kernel.base;
        for (int i = 0; i < 300; i++) {
            Node stride = kernel.builder.add(Op.EXTRACT, Type.I32, 0, pair);
            stride.setBank(Bank.VECTOR);
            address = kernel.vector(V_ADD_NC_U32, address, stride);
            if (i < 20) {
                kernel.store(kernel.base, 4 * i, 2, kernel.load(address, 0, 1));
            }
        }
        kernel.store(kernel.base, 80, 2, address);

        assertThat(roundTrips(kernel.schedule())).isEqualTo(1);
    }

    @Test
    void anotherSumComesBetweenACarryAndItsReader() {
        Kernel kernel = new Kernel("gfx1100");
        Node[] lows = new Node[2];
        Node[] highs = new Node[2];
        for (int i = 0; i < 2; i++) {
            lows[i] = kernel.vector(V_ADD_CO_U32, kernel.base, kernel.builder.i32(i));
            Node carry = kernel.builder.add(Op.RESULT, Type.I1, 1, lows[i]);
            carry.setBank(Bank.SCALAR);
            highs[i] = kernel.vector(V_ADD_CO_CI_U32, kernel.base, kernel.builder.i32(0), carry);
        }
        kernel.store(highs[0], 0, 1, highs[1]);

        assertThat(kernel.schedule()).containsSubsequence(lows[0], lows[1], highs[0], highs[1]);
    }

    @Test
    void theNextProductStartsBeforeAResultIsUsed() {
        Kernel kernel = new Kernel("gfx942");
        Node first = kernel.product(kernel.base, kernel.base);
        Node user = kernel.vector(V_NOT_B32, first);
        Node second = kernel.product(kernel.base, kernel.base);
        kernel.store(kernel.base, 0, 1, kernel.vector(V_XOR_B32, user, second));

        assertThat(kernel.schedule()).containsSubsequence(first, second, user);
    }

    @Test
    void vectorWorkRunsInTheShadowOfProducts() {
        Kernel kernel = new Kernel("gfx942");
        Node other = kernel.base;
        for (int i = 0; i < 40; i++) {
            other = kernel.vector(V_NOT_B32, other);
        }
        List<Node> products = new ArrayList<>(List.of(kernel.product(kernel.base, kernel.base)));
        while (products.size() < 8) {
            products.add(kernel.product(kernel.base, products.getLast()));
        }
        kernel.store(other, 0, 1, products.getLast());

        List<Node> order = kernel.schedule();
        // The other two fill the wait states before the first product.
        assertThat(order.subList(order.indexOf(products.getFirst()), order.indexOf(products.getLast())))
                .filteredOn(node -> node.isMachine(V_NOT_B32))
                .hasSize(38);
    }

    @Test
    void aWaveIsGivenUpWhereLoadsWouldOtherwiseGoOneByOne() {
        Kernel kernel = new Kernel("gfx942");
        kernel.function.declare(true, List.of(), kernel.function.result(), false);
        List<Node> state = new ArrayList<>();
        for (int i = 0; i < 57; i++) {
            state.add(kernel.vector(V_NOT_B32, kernel.base));
        }
        kernel.softWait(Accesses.NO_MOTION);
        Node sum = kernel.base;
        for (int i = 0; i < 32; i++) {
            sum = kernel.vector(V_ADD_NC_U32, sum, kernel.load(kernel.base, 4 * i, 1));
        }
        kernel.softWait(Accesses.NO_MOTION);
        for (Node value : state) {
            kernel.store(sum, 0, 2, value);
        }

        assertThat(roundTrips(kernel.schedule())).isLessThanOrEqualTo(2);
    }

    @Test
    void onlyTheClassesInItsMaskCrossASchedulingBarrier() {
        Kernel kernel = new Kernel("gfx942");
        Node user = kernel.vector(V_NOT_B32, kernel.load(kernel.base, 0, 1));
        Node barrier = kernel.softWait(Directives.barrier(Directives.VECTOR_READ));
        Node filler = kernel.vector(V_NOT_B32, kernel.base);
        Node ldsLoad = kernel.ldsLoad(0);
        Node load = kernel.load(kernel.base, 4, 1);
        kernel.store(filler, 0, 2, kernel.vector(V_ADD3_U32, user, ldsLoad, load));

        assertThat(kernel.schedule())
                .containsSubsequence(load, user, barrier, filler)
                .containsSubsequence(barrier, ldsLoad);
    }

    @Test
    void groupsFollowEachOtherAsTheyAreDeclared() {
        Kernel kernel = new Kernel("gfx942");
        List<Node> loads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            loads.add(kernel.ldsLoad(4 * i));
        }
        Node first = kernel.product(kernel.base, kernel.base);
        Node second = kernel.product(kernel.base, first);
        for (int i = 0; i < 2; i++) {
            kernel.softWait(Directives.group(Directives.MATRIX, 1, 0));
            kernel.softWait(Directives.group(Directives.LDS_READ, 2, 0));
        }
        loads.forEach(load -> kernel.store(load, 0, 1, second));

        assertThat(kernel.schedule())
                .containsSubsequence(first, loads.get(0), loads.get(1), second, loads.get(2), loads.get(3));
    }

    @Test
    void randomBlocksComputeTheSameInTheirNewOrder() {
        int changed = 0;
        for (int seed = 0; seed < 200; seed++) {
            Kernel kernel =
                    randomKernel(new Random(seed), seed % 2 == 0 ? "gfx1100" : "gfx942", seed == 0 ? 20_000 : 400);
            List<Node> before = kernel.nodes();
            List<Node> after = kernel.schedule();
            assertThat(after.removeLast().op()).isEqualTo(Op.RETURN);
            assertThat(interpret(after)).as("seed %d", seed).isEqualTo(interpret(before));
            changed += after.equals(before) ? 0 : 1;
        }
        assertThat(changed).isEqualTo(200);
    }

    private static Kernel randomKernel(Random random, String target, int size) {
        Kernel kernel = new Kernel(target);
        List<Node> values = new ArrayList<>(List.of(kernel.base));
        int reach = 1 + random.nextInt(size);
        while (values.size() < size) {
            Node a = values.get(values.size() - 1 - random.nextInt(Math.min(values.size(), reach)));
            Node b = values.get(values.size() - 1 - random.nextInt(Math.min(values.size(), 4)));
            Node address = random.nextBoolean() ? kernel.base : a;
            int offset = 4 * random.nextInt(4);
            switch (random.nextInt(14)) {
                case 12 -> values.add(target.equals("gfx942") ? kernel.product(a, b) : b);
                case 13 ->
                    kernel.softWait(
                            random.nextInt(8) == 0
                                    ? Directives.barrier(random.nextInt())
                                    : Directives.group(random.nextInt(), random.nextInt(6), random.nextInt(2)));
                case 0, 1 -> values.add(kernel.load(address, offset, 1 + random.nextInt(2)));
                case 2 -> kernel.store(address, offset, 1 + random.nextInt(2), b);
                case 3 -> values.add(kernel.vector(V_RCP_F32, b));
                case 4 -> {
                    Node scalar = kernel.make(V_READFIRSTLANE_B32, Type.I32, Bank.SCALAR, a);
                    Node flag = kernel.make(S_CMP_LT_U32, Type.I1, Bank.SCC, scalar, kernel.builder.i32(9));
                    Node chosen = kernel.make(S_CSELECT_B32, Type.I32, Bank.SCALAR, scalar, scalar, flag);
                    values.add(kernel.vector(V_MOV_B32, chosen));
                }
                default -> values.add(kernel.vector(V_ADD_NC_U32, a, b));
            }
        }
        return kernel;
    }

    /** The value of each node and each word of memory, on a machine whose arithmetic is a hash. */
    private static Map<Object, Long> interpret(List<Node> order) {
        Map<Object, Long> state = new HashMap<>();
        for (Node node : order) {
            long value = node.id();
            for (Node argument : node.args()) {
                value = value * 0x9e3779b97f4a7c15L + (argument.isPlaced() ? state.get(argument) : 0);
                assertThat(argument.bank() != Bank.SCC || argument == node.previous())
                        .isTrue();
            }
            if (node.detail() instanceof Access access) {
                Object word = List.of(access.object(), (state.get(node.arg(0)) >>> 62) * 4 + node.immediate());
                value = node.has(Flags.WRITES) ? value : state.getOrDefault(word, 0L);
                state.put(word, value);
            }
            state.put(node, value);
        }
        return state;
    }

    /** The longest series of loads of which each starts after the wave has waited for the one before. */
    private static int roundTrips(List<Node> order) {
        int trips = 0;
        Map<Node, Integer> returnsAfter = new HashMap<>();
        for (Node node : order) {
            for (Node argument : node.args()) {
                trips = Math.max(trips, returnsAfter.getOrDefault(argument, 0));
            }
            if (node.isMachine(GLOBAL_LOAD_B32)) {
                returnsAfter.put(node, trips + 1);
            }
        }
        return trips;
    }

    private static int peakPressure(List<Node> order) {
        int peak = 0;
        Set<Node> live = new HashSet<>();
        for (Node node : order.reversed()) {
            live.remove(node);
            List.of(node.args()).stream().filter(Node::isPlaced).forEach(live::add);
            peak = Math.max(peak, live.size());
        }
        return peak;
    }
}
