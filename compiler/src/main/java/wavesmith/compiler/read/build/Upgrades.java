package wavesmith.compiler.read.build;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcode;
import wavesmith.isa.Opcodes;

/** Rewrites the intrinsics that LLVM has renamed or replaced since version 14 as what LLVM 22 has in their place, and does the same for the asynchronous copies of LLVM 23. */
final class Upgrades {
    private Upgrades() {}

    /** Null if the intrinsic is current, or if its arguments are not those of its old form. */
    static @Nullable Node of(Instructions builder, String intrinsic, Type type, Node[] arguments) {
        return switch (intrinsic) {
            case "amdgcn.alignbit" -> renamed(builder, "llvm.fshr", type, arguments);
            case "amdgcn.ldexp" -> renamed(builder, "llvm.ldexp", type, arguments);
            case "flt.rounds" -> effectful(renamed(builder, "llvm.get.rounding", type, arguments));
            case "amdgcn.atomic.inc" -> atomic(builder, AtomicOp.UINC_WRAP, type, arguments);
            case "amdgcn.atomic.dec" -> atomic(builder, AtomicOp.UDEC_WRAP, type, arguments);
            case "amdgcn.atomic.cond.sub.u32" -> atomic(builder, AtomicOp.USUB_COND, type, arguments);
            case "amdgcn.global.atomic.csub" -> atomic(builder, AtomicOp.USUB_SAT, type, arguments);
            case "amdgcn.ds.fadd", "amdgcn.global.atomic.fadd", "amdgcn.flat.atomic.fadd" ->
                atomic(builder, AtomicOp.FADD, type, arguments);
            case "amdgcn.ds.fmin", "amdgcn.global.atomic.fmin", "amdgcn.flat.atomic.fmin" ->
                atomic(builder, AtomicOp.FMIN, type, arguments);
            case "amdgcn.ds.fmax", "amdgcn.global.atomic.fmax", "amdgcn.flat.atomic.fmax" ->
                atomic(builder, AtomicOp.FMAX, type, arguments);
            case "amdgcn.global.atomic.fmin.num", "amdgcn.flat.atomic.fmin.num" ->
                atomic(builder, AtomicOp.FMIN, type, arguments);
            case "amdgcn.global.atomic.fmax.num", "amdgcn.flat.atomic.fmax.num" ->
                atomic(builder, AtomicOp.FMAX, type, arguments);
            case "amdgcn.make.buffer.rsrc" -> widenRecordCount(builder, type, arguments);
            case "amdgcn.global.load.async.lds",
                    "amdgcn.load.async.to.lds",
                    "amdgcn.raw.buffer.load.async.lds",
                    "amdgcn.raw.ptr.buffer.load.async.lds",
                    "amdgcn.struct.buffer.load.async.lds",
                    "amdgcn.struct.ptr.buffer.load.async.lds" ->
                effectful(renamed(builder, "llvm." + intrinsic.replace(".async", ""), type, arguments));
            // Waiting for every copy covers those before any mark.
            case "amdgcn.wait.asyncmark" -> {
                if (!builder.target().has(Opcode.of(Opcodes.S_WAIT_ASYNCCNT))) {
                    yield effectful(renamed(builder, "llvm.amdgcn.s.waitcnt", type, builder.i32(0)));
                }
                effectful(renamed(builder, "llvm.amdgcn.s.wait.tensorcnt", type, builder.i32(0)));
                yield effectful(renamed(builder, "llvm.amdgcn.s.wait.asynccnt", type, builder.i32(0)));
            }
            default -> null;
        };
    }

    private static Node renamed(Instructions builder, String name, Type type, Node... arguments) {
        return builder.withDetail(
                Op.INTRINSIC, type, new Function(name, builder.location(), builder.target()), arguments);
    }

    private static Node effectful(Node node) {
        node.addFlags(Flags.EFFECTS);
        return node;
    }

    private static @Nullable Node widenRecordCount(Instructions builder, Type type, Node[] arguments) {
        if (arguments.length != 4 || !arguments[2].type().equals(Type.I32)) {
            return null;
        }
        Node count = builder.cast(Op.ZEXT, arguments[2], Type.I64);
        return renamed(builder, "llvm.amdgcn.make.buffer.rsrc", type, arguments[0], arguments[1], count, arguments[3]);
    }

    /**
     * The old forms always chose the hardware's instruction, so the new one gets the promises that allow it. Some take an
     * ordering, a scope that never had an effect, and whether they are volatile; pairs of bfloat went as integers.
     */
    private static Node atomic(Instructions builder, AtomicOp operation, Type type, Node[] arguments) {
        if (arguments.length < 2
                || !arguments[0].type().isPointer()
                || !arguments[1].type().equals(type)) {
            throw builder.refusal("this atomic intrinsic is declared with the wrong operands or result");
        }
        int space = arguments[0].type().addressSpace();
        boolean hasOptions = arguments.length == 5;
        Instructions.Order order = builder.order(hasOptions ? ordering(arguments[2]) : Access.Ordering.SEQ_CST, "agent")
                .asVolatile(hasOptions && !arguments[4].isConstant(0));
        Type real = operation == AtomicOp.FADD && type.scalar().equals(Type.I16) ? type.withScalar(Type.BFLOAT) : type;
        Node node = builder.atomic(operation, arguments[0], builder.cast(Op.BITCAST, arguments[1], real), 0, order);
        if (space != AddressSpace.LDS) {
            boolean mayFlush = operation == AtomicOp.FADD && type.equals(Type.FLOAT);
            node.setDetail(node.access()
                    .with(Access.NO_FINE_GRAINED_MEMORY
                            | Access.NOT_PRIVATE
                            | (mayFlush ? Access.IGNORE_DENORMAL_MODE : 0)));
        }
        return builder.cast(Op.BITCAST, node, type);
    }

    /** The number is LLVM's own for an ordering, not that of bitcode. */
    private static Access.Ordering ordering(Node number) {
        return switch (number.isConstant() ? (int) number.immediate() : 0) {
            case 2 -> Access.Ordering.MONOTONIC;
            case 4 -> Access.Ordering.ACQUIRE;
            case 5 -> Access.Ordering.RELEASE;
            case 6 -> Access.Ordering.ACQ_REL;
            default -> Access.Ordering.SEQ_CST;
        };
    }
}
