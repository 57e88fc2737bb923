package wavesmith.compiler.legalize.intrinsics;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Calls;
import wavesmith.compiler.legalize.operations.Memory;
import wavesmith.compiler.legalize.operations.Pointers;
import wavesmith.compiler.legalize.operations.SizedBuilder;

/** The intrinsics that reach into a function's activation: its stack, its variadic arguments and its caller. */
final class StackIntrinsics {
    /** A list of variadic arguments is the flat address of the next one. */
    private static final Access LIST = Access.plain(AddressSpace.FLAT, 8, 4);

    private final SizedBuilder code;
    private final Memory memory;
    private final Pointers pointers;

    StackIntrinsics(SizedBuilder code, Memory memory, Pointers pointers) {
        this.code = code;
        this.memory = memory;
        this.pointers = pointers;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "va_start" -> {
                call.expect(":p");
                if (!code.function().isVariadic()) {
                    throw call.refusal("is called in a function that is not variadic");
                }
                memory.storeBytes(list(call, 0, true), Calls.variadicArguments(code));
            }
            case "va_copy" -> {
                call.expect(":pp");
                Node next = memory.loadBytes(list(call, 1, false));
                memory.storeBytes(list(call, 0, true), next);
            }
            case "va_end" -> call.expect(":p");
            case "stacksave", "stackaddress" -> {
                call.expect("p:");
                givePrivate(call, code.add(Op.ALLOCA, Type.I32, 1, code.i32(0)));
            }
            case "stackrestore" -> {
                call.expect(":p");
                Node mark = pointers.cast(call.argument(0), call.type(0).addressSpace(), AddressSpace.PRIVATE, false);
                // Accesses to the memory that is given back must come before those of its next owner.
                code.add(Op.ALLOCA, Type.I32, 1, code.i32(0), mark).addFlags(Flags.READS | Flags.WRITES);
            }
            case "frameaddress" -> frameAddress(call);
            case "returnaddress" -> {
                call.expect("d:#");
                boolean isKnown = call.immediate(0) == 0 && !code.function().isKernel();
                call.give(isKnown ? code.input(Input.RETURN_ADDRESS) : code.i64(0));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private Memory.Place list(IntrinsicCall call, int argument, boolean isWritten) {
        return memory.placeOf(call.node().arg(argument), LIST, isWritten);
    }

    /** Frames are not chained, and LLVM IR defines zero as the address of one that cannot be identified. */
    private void frameAddress(IntrinsicCall call) {
        call.expect("p:#");
        if (call.immediate(0) == 0) {
            givePrivate(
                    call, code.add(Op.FRAME, Type.I32, code.function().frame().allocate(4, 4)));
        } else {
            call.give(code.constant(0, call.type().dwords()));
        }
    }

    private void givePrivate(IntrinsicCall call, Node address) {
        int space = call.type().addressSpace();
        if (space != AddressSpace.PRIVATE && space != AddressSpace.FLAT) {
            throw call.malformed();
        }
        call.give(pointers.cast(address, AddressSpace.PRIVATE, space, false));
    }
}
