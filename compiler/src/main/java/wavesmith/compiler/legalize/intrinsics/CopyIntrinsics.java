package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.TENSOR_LOAD_TO_LDS;
import static wavesmith.isa.Opcodes.TENSOR_STORE_FROM_LDS;

import java.util.Arrays;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Format;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;
import wavesmith.isa.Trait;

/** The amdgcn intrinsics of gfx125x that copy between memory and LDS while the wave goes on, load for a cluster, watch or prefetch. */
final class CopyIntrinsics {
    private final SizedBuilder code;
    private final CachePolicies policies;

    CopyIntrinsics(SizedBuilder code, CachePolicies policies) {
        this.code = code;
        this.policies = policies;
    }

    boolean lower(IntrinsicCall call) {
        String name = call.name().substring("amdgcn.".length());
        String family = name.replaceFirst("\\.[bd]\\d+$", "");
        switch (family) {
            case "global.load.async.to.lds", "global.store.async.from.lds" -> copy(call, name, ":dw##");
            case "cluster.load.async.to.lds" -> copy(call, name, ":dw##w");
            case "tensor.load.to.lds" -> copyTile(call, TENSOR_LOAD_TO_LDS);
            case "tensor.store.from.lds" -> copyTile(call, TENSOR_STORE_FROM_LDS);
            case "cluster.load" -> load(call, name, "T:d#w");
            case "global.load.monitor", "flat.load.monitor" -> load(call, name, "T:d#");
            case "global.prefetch", "flat.prefetch" -> {
                call.expect(":d#");
                Node prefetch = access(call, name + ".b8", 0, call.argument(0), code.none());
                prefetch.setModifiers(
                        Modifiers.of(Modifiers.TEMPORAL_HINT | Modifiers.SCOPE, (int) call.immediate(1) & 31));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    /** Each of these intrinsics is named like its instruction, and keeps its place: the program's own waits count them. */
    private Node access(IntrinsicCall call, String name, long offset, Node... arguments) {
        Opcode opcode = Opcode.named(name.replace('.', '_'));
        if (opcode == null) {
            throw call.unknown();
        }
        Node access = code.effect(call.require(opcode.id()), offset, arguments);
        if (opcode.has(Trait.READS_M0)) {
            access.addFlags(Flags.CONVERGENT);
        }
        return access;
    }

    private void copy(IntrinsicCall call, String name, String shape) {
        call.expect(shape);
        int offset = (int) call.immediate(2);
        if (!code.target().offsetFits(Format.GLOBAL, offset)) {
            throw call.refusal("cannot take " + offset + " as its offset");
        }
        Node[] arguments = {call.argument(0), code.none(), call.argument(1)};
        finish(call, 3, access(call, name, offset, withMask(call, 4, arguments)));
    }

    private void load(IntrinsicCall call, String name, String shape) {
        call.expect(shape);
        Node load = access(call, name, 0, withMask(call, 2, call.argument(0), code.none()));
        call.check(call.type().bits() == Byte.SIZE * load.opcode().accessBytes());
        finish(call, 1, load);
        load.addFlags(Flags.DIVERGENT);
        call.give(load);
    }

    /** Adds the mask of a cluster's workgroups, for M0, if the call has one. */
    private Node[] withMask(IntrinsicCall call, int operand, Node... arguments) {
        if (operand == call.count()) {
            return arguments;
        }
        Node[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = code.agreed(call.argument(operand));
        return all;
    }

    private void finish(IntrinsicCall call, int policy, Node access) {
        policies.apply(call, policy, access, 0);
        // It may touch both global memory and LDS, which no one access describes.
        access.setDetail(null);
    }

    /** The descriptor has two groups or four. From LLVM 23 on a fifth follows, which no processor reads yet. */
    private void copyTile(IntrinsicCall call, int opcode) {
        boolean isShort = call.name().endsWith(".d2");
        call.expect(isShort ? ":qo#" : call.count() == 6 ? ":qoqqo#" : ":qoqq#");
        boolean hasTwoGroups = isShort || (isZero(call, 2) && isZero(call, 3));
        Node[] groups = new Node[4];
        Arrays.setAll(groups, i -> i >= 2 && hasTwoGroups ? code.none() : code.uniform(call.argument(i)));
        Node copy = code.effect(call.require(opcode), 0, groups);
        copy.addFlags(Flags.CONVERGENT);
        finish(call, call.count() - 1, copy);
    }

    private static boolean isZero(IntrinsicCall call, int operand) {
        return Arrays.stream(call.words(operand)).allMatch(word -> word.isConstant(0));
    }
}
