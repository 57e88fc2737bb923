package wavesmith.compiler.legalize;

import wavesmith.compiler.abi.Stack;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;

/** The intrinsics that reach into a function's activation: its stack, its variadic arguments and its caller. */
final class StackIntrinsics {
    /** A list of variadic arguments is the private address of the next one. */
    private static final Access LIST = Access.plain(AddressSpace.FLAT, 4, 4);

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
                memory.storeBytes(
                        list(call, 0, true),
                        code.add(
                                Op.PARAM,
                                Type.I32,
                                code.function().signature().pieces().size() - 1L));
            }
            case "va_copy" -> {
                call.expect(":pp");
                Node next = memory.loadBytes(list(call, 1, false));
                memory.storeBytes(list(call, 0, true), next);
            }
            case "va_end" -> call.expect(":p");
            case "stacksave" -> {
                call.expect("p:");
                givePrivate(call, dynamicStack().top());
            }
            case "stackrestore" -> {
                call.expect(":p");
                Node mark = pointers.cast(call.argument(0), call.type(0).addressSpace(), AddressSpace.PRIVATE, false);
                dynamicStack().setTop(code.uniform(mark));
            }
            case "frameaddress" -> frameAddress(call);
            case "returnaddress" -> {
                call.expect("d:#");
                call.give(code.i64(0));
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
        call.give(code.constant(0, call.type().dwords()));
    }

    private void givePrivate(IntrinsicCall call, Node address) {
        int space = call.type().addressSpace();
        if (space != AddressSpace.PRIVATE && space != AddressSpace.FLAT) {
            throw call.malformed();
        }
        call.give(pointers.cast(address, AddressSpace.PRIVATE, space, false));
    }

    private Stack dynamicStack() {
        code.function().frame().setDynamic();
        return new Stack(code);
    }
}
