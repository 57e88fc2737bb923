package wavesmith.compiler.legalize;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;

/** Turns the atomic intrinsics that LLVM has replaced with {@code atomicrmw} into what it upgrades them to. */
final class RetiredAtomics {
    private RetiredAtomics() {}

    private static @Nullable AtomicOp operationOf(String name) {
        return switch (name) {
            case "amdgcn.atomic.inc" -> AtomicOp.UINC_WRAP;
            case "amdgcn.atomic.dec" -> AtomicOp.UDEC_WRAP;
            case "amdgcn.atomic.cond.sub.u32" -> AtomicOp.USUB_COND;
            case "amdgcn.global.atomic.csub" -> AtomicOp.USUB_SAT;
            case "amdgcn.ds.fadd", "amdgcn.global.atomic.fadd", "amdgcn.flat.atomic.fadd" -> AtomicOp.FADD;
            case "amdgcn.ds.fmin",
                    "amdgcn.global.atomic.fmin",
                    "amdgcn.flat.atomic.fmin",
                    "amdgcn.global.atomic.fmin.num",
                    "amdgcn.flat.atomic.fmin.num" -> AtomicOp.FMIN;
            case "amdgcn.ds.fmax",
                    "amdgcn.global.atomic.fmax",
                    "amdgcn.flat.atomic.fmax",
                    "amdgcn.global.atomic.fmax.num",
                    "amdgcn.flat.atomic.fmax.num" -> AtomicOp.FMAX;
            default -> null;
        };
    }

    /** Each stood for an instruction, so it promises all that the instruction needs. */
    static boolean lower(IntrinsicCall call, Values values, Atomics atomics) {
        AtomicOp op = operationOf(call.name());
        if (op == null) {
            return false;
        }
        boolean isFloat = op == AtomicOp.FADD || op == AtomicOp.FMIN || op == AtomicOp.FMAX;
        // Pairs of bfloat were written as integers.
        boolean isBfloat = isFloat && call.type().equals(Type.vector(Type.I16, 2));
        call.expect((isBfloat ? "w:pw" : isFloat ? "F:pF" : "I:pI") + (call.count() == 5 ? "nnn" : ""));
        Node node = call.node();
        int bytes = (int) call.type().storeSize();
        boolean isRelaxed = call.count() == 5 && node.arg(2).isConstant(2);
        boolean isVolatile = call.count() == 5 && !node.arg(4).isConstant(0);
        int properties = Access.NO_FINE_GRAINED_MEMORY
                | Access.IGNORE_DENORMAL_MODE
                | Access.NOT_PRIVATE
                | (isVolatile ? Access.VOLATILE : 0);
        Access.Ordering ordering = isRelaxed ? Access.Ordering.MONOTONIC : Access.Ordering.SEQ_CST;
        Access access = new Access(
                call.type(0).addressSpace(), bytes, bytes, ordering, Access.Scope.AGENT, properties, Access.ANY_OBJECT);
        Node old = atomics.update(node, op, isBfloat ? Type.vector(Type.BFLOAT, 2) : call.type(), access);
        call.give(values.fromBits(call.type(), old));
        return true;
    }
}
