package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;

/** The amdgcn intrinsics for the counters and semaphores of the local and the global data share. */
final class DataShareIntrinsics {
    /** In M0, the number of a semaphore lies above the size of the global data share. */
    private static final int RESOURCE_SHIFT = 16;

    private final SizedBuilder code;

    DataShareIntrinsics(SizedBuilder code) {
        this.code = code;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.ds.append" -> count(call, DS_APPEND);
            case "amdgcn.ds.consume" -> count(call, DS_CONSUME);
            case "amdgcn.ds.ordered.add" -> orderedCount(call, false);
            case "amdgcn.ds.ordered.swap" -> orderedCount(call, true);
            case "amdgcn.ds.gws.init" -> semaphore(call, ":ww", DS_GWS_INIT);
            case "amdgcn.ds.gws.barrier" -> semaphore(call, ":ww", DS_GWS_BARRIER);
            case "amdgcn.ds.gws.sema.br" -> semaphore(call, ":ww", DS_GWS_SEMA_BR);
            case "amdgcn.ds.gws.sema.v" -> semaphore(call, ":w", DS_GWS_SEMA_V);
            case "amdgcn.ds.gws.sema.p" -> semaphore(call, ":w", DS_GWS_SEMA_P);
            case "amdgcn.ds.gws.sema.release.all" -> semaphore(call, ":w", DS_GWS_SEMA_RELEASE_ALL);
            default -> {
                return false;
            }
        }
        return true;
    }

    private Node instruction(int opcode, long offset, boolean isGlobal, Node... arguments) {
        Node node = code.effect(opcode, offset, arguments);
        node.setModifiers(node.modifiers() | (isGlobal ? Modifiers.GDS : 0));
        node.addFlags(Flags.CONVERGENT);
        return node;
    }

    /** Adds or subtracts the number of active lanes. */
    private void count(IntrinsicCall call, int opcode) {
        call.expect("w:p#");
        boolean isGlobal = call.type(0).addressSpace() == AddressSpace.REGION;
        if (isGlobal) {
            call.require(DS_ORDERED_COUNT);
        } else if (call.type(0).addressSpace() != AddressSpace.LDS) {
            throw call.malformed();
        }
        Node address = call.argument(0);
        boolean hasOffset = address.is(Op.ADD32)
                && address.arg(1).isConstant()
                && code.target().offsetFits(Format.DS, address.arg(1).immediate());
        call.give(instruction(
                opcode,
                hasOffset ? address.arg(1).immediate() : 0,
                isGlobal,
                code.agreed(hasOffset ? address.arg(0) : address)));
    }

    private void orderedCount(IntrinsicCall call, boolean swaps) {
        call.expect("w:ww######");
        long operand = call.immediate(5);
        boolean isSized = code.target().generation().atLeast(Generation.GFX10);
        long extraDwords = isSized ? (operand >>> 24) - 1 : operand >>> 24;
        long releases = call.immediate(6) & 1;
        long isDone = call.immediate(7) & 1;
        if ((operand & 0xffffc0) != 0 || extraDwords < 0 || extraDwords > (isSized ? 3 : 0) || isDone > releases) {
            throw call.refusal("has a counter, a size or flags that " + code.target() + " does not take");
        }
        long control = releases | isDone << 1 | (swaps ? 1 << 4 : 0) | extraDwords << 6;
        Node count = instruction(
                call.require(DS_ORDERED_COUNT),
                (operand & 0x3f) << 2 | control << 8,
                true,
                call.argument(1),
                code.agreed(call.argument(0)));
        count.addFlags(Flags.DIVERGENT);
        call.give(count);
    }

    private void semaphore(IntrinsicCall call, String shape, int opcode) {
        call.expect(shape);
        Node resource = code.shl(code.agreed(call.argument(call.count() - 1)), RESOURCE_SHIFT);
        instruction(
                call.require(opcode),
                0,
                true,
                call.count() == 2 ? new Node[] {call.argument(0), resource} : new Node[] {resource});
    }
}
