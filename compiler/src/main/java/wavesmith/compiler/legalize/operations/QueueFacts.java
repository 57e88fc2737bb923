package wavesmith.compiler.legalize.operations;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** Reads what gfx6 to gfx8 have no register for: from the hidden arguments, or in version 4 from the queue. */
final class QueueFacts {
    // Offsets in amd_queue_t.
    private static final int QUEUE_SHARED_BASE = 0x40;
    private static final int QUEUE_PRIVATE_BASE = 0x44;

    // Offsets among the hidden arguments.
    private static final int PRIVATE_BASE = 192;
    private static final int SHARED_BASE = 196;
    private static final int QUEUE = 200;

    private QueueFacts() {}

    static Node aperture(SizedBuilder code, boolean isLds) {
        return code.function().codeObjectVersion() == 4
                ? load(code, Input.QUEUE_POINTER, isLds ? QUEUE_SHARED_BASE : QUEUE_PRIVATE_BASE, Type.I32)
                : load(code, Input.IMPLICIT_ARGUMENT_POINTER, isLds ? SHARED_BASE : PRIVATE_BASE, Type.I32);
    }

    static Node queue(SizedBuilder code) {
        return code.function().codeObjectVersion() == 4
                ? code.input(Input.QUEUE_POINTER)
                : load(code, Input.IMPLICIT_ARGUMENT_POINTER, QUEUE, Type.I64);
    }

    private static Node load(SizedBuilder code, Input base, int offset, Type type) {
        int bytes = Integer.BYTES * type.dwords();
        return code.withDetail(
                Op.LOAD, type, Access.constant(bytes, bytes), code.op(Op.ADD64, code.input(base), code.i64(offset)));
    }
}
