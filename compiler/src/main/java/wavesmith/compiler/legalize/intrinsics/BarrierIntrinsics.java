package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64;
import static wavesmith.isa.Opcodes.DS_ATOMIC_BARRIER_ARRIVE_RTN_B64;
import static wavesmith.isa.Opcodes.S_BARRIER_INIT;
import static wavesmith.isa.Opcodes.S_BARRIER_JOIN;
import static wavesmith.isa.Opcodes.S_BARRIER_LEAVE;
import static wavesmith.isa.Opcodes.S_BARRIER_SIGNAL;
import static wavesmith.isa.Opcodes.S_BARRIER_SIGNAL_ISFIRST;
import static wavesmith.isa.Opcodes.S_BARRIER_WAIT;
import static wavesmith.isa.Opcodes.S_GET_BARRIER_STATE;
import static wavesmith.isa.Opcodes.S_WAKEUP_BARRIER;

import java.util.List;
import wavesmith.compiler.abi.Clusters;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.layout.NamedBarriers;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;

/** The amdgcn intrinsics for clusters of workgroups, for named barriers and for barriers in LDS. */
final class BarrierIntrinsics {
    private static final List<Input> WORKGROUP_IDS =
            List.of(Input.WORKGROUP_ID_X, Input.WORKGROUP_ID_Y, Input.WORKGROUP_ID_Z);
    private static final String CLUSTER = "amdgcn.cluster.";
    private static final int WORKGROUP_BARRIER = -1;
    private static final int CLUSTER_BARRIER = -3;
    /** In M0, the count of members lies above the barrier's number. */
    private static final int MEMBERS_SHIFT = 16;

    private final SizedBuilder code;

    BarrierIntrinsics(SizedBuilder code) {
        this.code = code;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.s.barrier.init" -> withMembers(call, S_BARRIER_INIT);
            case "amdgcn.s.barrier.signal.var" -> withMembers(call, S_BARRIER_SIGNAL);
            case "amdgcn.s.barrier.join" -> {
                call.expect(":p");
                instruction(call, S_BARRIER_JOIN, numberOf(call));
            }
            case "amdgcn.s.wakeup.barrier" -> {
                call.expect(":p");
                instruction(call, S_WAKEUP_BARRIER, numberOf(call));
            }
            case "amdgcn.s.get.named.barrier.state" -> {
                call.expect("w:p");
                call.give(instruction(call, S_GET_BARRIER_STATE, numberOf(call)));
            }
            case "amdgcn.s.get.barrier.state" -> {
                call.expect("w:w");
                call.give(instruction(call, S_GET_BARRIER_STATE, code.agreed(call.argument(0))));
            }
            case "amdgcn.s.barrier.leave" -> {
                call.expect(":#");
                code.effect(call.require(S_BARRIER_LEAVE), 0).addFlags(Flags.CONVERGENT);
            }
            case "amdgcn.s.barrier.signal.isfirst" -> {
                call.expect("b:#");
                call.give(signalsFirst(call, (int) call.immediate(0)));
            }
            case "amdgcn.s.cluster.barrier" -> clusterBarrier(call);
            case "amdgcn.ds.atomic.async.barrier.arrive.b64" -> {
                call.expect(":w");
                code.effect(call.require(DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64), 0, call.argument(0));
            }
            case "amdgcn.ds.atomic.barrier.arrive.rtn.b64" -> {
                call.expect("d:wd");
                Node old = code.effect(call.require(DS_ATOMIC_BARRIER_ARRIVE_RTN_B64), 0, call.arguments());
                old.addFlags(Flags.DIVERGENT);
                call.give(old);
            }
            default -> {
                return call.name().startsWith(CLUSTER)
                        && place(call, call.name().substring(CLUSTER.length()));
            }
        }
        return true;
    }

    private boolean place(IntrinsicCall call, String name) {
        if (!name.matches("(workgroup\\.(max\\.)?)?id\\.[xyz]|workgroup\\.(max\\.)?flat\\.id")) {
            return false;
        }
        call.expect("w:");
        int dimension = name.contains("flat") ? Clusters.FLAT : name.charAt(name.length() - 1) - 'x';
        if (!code.target().has(Feature.CLUSTERS)) {
            // Each workgroup is then a cluster of its own, as in a launch without clusters.
            call.give(name.startsWith("id") ? code.input(WORKGROUP_IDS.get(dimension)) : code.i32(0));
            return true;
        }
        Clusters clusters = new Clusters(code);
        if (name.startsWith("id")) {
            // The hardware sets the register only for a kernel that asks for the workgroup's id.
            code.function().resources().inputs().add(WORKGROUP_IDS.get(dimension));
            call.give(clusters.gridId(dimension));
        } else {
            call.give(name.contains("max") ? clusters.limit(dimension) : clusters.position(dimension));
        }
        return true;
    }

    private void requireClusters(IntrinsicCall call) {
        if (!code.target().has(Feature.CLUSTERS)) {
            throw call.absent();
        }
    }

    private Node numberOf(IntrinsicCall call) {
        call.check(call.type(0).addressSpace() == AddressSpace.LDS);
        return code.and(code.lshr(code.agreed(call.argument(0)), NamedBarriers.NUMBER_SHIFT), 63);
    }

    private void withMembers(IntrinsicCall call, int opcode) {
        call.expect(":pw");
        Node members = code.shl(code.and(code.agreed(call.argument(1)), 63), MEMBERS_SHIFT);
        instruction(call, opcode, code.or(numberOf(call), members));
    }

    /** What is no small constant goes through M0, which the last argument sets. */
    private Node instruction(IntrinsicCall call, int opcode, Node barrier) {
        boolean isInline = barrier.isConstant()
                && barrier.signedValue() >= -16
                && barrier.signedValue() <= 64
                && opcode != S_BARRIER_INIT;
        Node node = isInline
                ? code.effect(call.require(opcode), 0, barrier)
                : code.effect(call.require(opcode), 0, code.function().register(Operand.sgpr(Operand.M0, 1)), barrier);
        node.addFlags(Flags.CONVERGENT);
        return node;
    }

    /** Selection takes the answer from SCC. */
    private Node signalsFirst(IntrinsicCall call, int barrier) {
        call.check(barrier >= -16 && barrier <= 64);
        Node answer = instruction(call, S_BARRIER_SIGNAL_ISFIRST, code.i32(barrier));
        answer.setType(Type.I32);
        return code.test(Predicate.NE, answer, 0);
    }

    /** The waves of each workgroup meet, and then one of them signals for all. */
    private void clusterBarrier(IntrinsicCall call) {
        call.expect(":");
        requireClusters(call);
        Node isFirst = signalsFirst(call, WORKGROUP_BARRIER);
        await(WORKGROUP_BARRIER);
        code.choose(
                isFirst,
                () -> {
                    instruction(call, S_BARRIER_SIGNAL, code.i32(CLUSTER_BARRIER));
                    return code.none();
                },
                code::none);
        await(CLUSTER_BARRIER);
    }

    private void await(int barrier) {
        code.effect(S_BARRIER_WAIT, barrier & 0xffff).addFlags(Flags.CONVERGENT);
    }
}
