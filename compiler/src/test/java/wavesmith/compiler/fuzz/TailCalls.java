package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import wavesmith.compiler.fuzz.Flow.Company;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Type;

/**
 * Functions that end by calling one another, until a count runs out. With {@code musttail} they go on for so long, and with
 * such frames, that a stack that grew would overflow. With {@code tail} their parameters may differ.
 */
final class TailCalls {
    private static final String NAME = "@turn";
    private static final String TABLE = "@turns";
    private static final int FRAME = 2048;
    private static final int OBJECT = 16;

    /** The emulator gives 16 KiB to a stack of unknown depth. */
    private static final int OVERFLOWING_DEPTH = 12;

    private final Choices choose;
    private final Draft draft;
    private final boolean isGuaranteed;
    private final boolean haveOneSignature;
    private final boolean passesObject;
    private final String convention;
    private final Type result;
    private final List<List<Type>> signatures = new ArrayList<>();

    TailCalls(Choices choose, Draft draft) {
        this.choose = choose;
        this.draft = draft;
        this.isGuaranteed = !choose.oneIn(3);
        this.haveOneSignature = isGuaranteed || choose.oneIn(3);
        this.passesObject = choose.oneIn(3);
        this.convention = choose.perhaps("fastcc");
        this.result = choose.type();
        for (int i = choose.below(3); i >= 0; i--) {
            signatures.add(haveOneSignature && !signatures.isEmpty() ? signatures.getFirst() : signature());
        }
        draft.line(IntStream.range(0, 4)
                .mapToObj(i -> "ptr " + NAME + i % signatures.size())
                .collect(Collectors.joining(", ", TABLE + " = internal addrspace(4) constant [4 x ptr] [", "]")));
        for (int i = 0; i < signatures.size(); i++) {
            write(i);
        }
    }

    /** Some take more than the registers hold. */
    private List<Type> signature() {
        return Stream.concat(Stream.of(result), Stream.generate(choose::type))
                .limit(1 + choose.below(choose.oneIn(3) ? 24 : 4))
                .toList();
    }

    private void write(int index) {
        List<Type> parameters = signatures.get(index);
        String list = IntStream.range(0, parameters.size())
                .mapToObj(i -> ", " + parameters.get(i) + " %p" + i)
                .collect(Collectors.joining(
                        "", "(i32 %left", object("%object") + ") " + choose.word("noinline nounwind")));
        Body body = Body.define(choose, draft, convention + result, NAME + index, list);
        Scope scope = body.scope;
        for (int i = 0; i < parameters.size(); i++) {
            scope.declare(parameters.get(i), false, "%p" + i);
        }
        draft.keep();
        if (!choose.oneIn(4)) {
            writeUse(scope, allocate(FRAME), FRAME);
        }
        if (passesObject) {
            writeUse(scope, new Pointer(AddressSpace.PRIVATE, "%object"), OBJECT);
        }
        body.flow.writeRegion(Company.UNKNOWN, choose.below(2));
        String onward = draft.newLabel();
        String end = draft.newLabel();
        draft.effect(
                "br i1 " + draft.binary("icmp eq", Type.I32, "%left", "0") + ", label %" + end + ", label %" + onward);
        draft.start(onward);
        String left = draft.binary("add nsw", Type.I32, "%left", "-1");
        draft.effect("ret " + result + " " + call(scope, isGuaranteed ? "musttail " : "tail ", left, "%object"));
        draft.close("  br label %" + end + "\n");
        draft.start(end);
        for (Scope.Variable variable : scope.variables()) {
            if (choose.oneIn(2)) {
                scope.absorb(variable.type(), scope.read(variable));
                draft.close("");
            }
        }
        body.end(result);
    }

    private String object(String name) {
        return passesObject ? ", ptr addrspace(5) byval([" + OBJECT + " x i8]) align 16 " + name : "";
    }

    private Pointer allocate(int bytes) {
        return new Pointer(AddressSpace.PRIVATE, draft.value("alloca [" + bytes + " x i8], align 16, addrspace(5)"));
    }

    /** Only the object that is passed on has been filled. */
    private void writeUse(Scope scope, Pointer object, int bytes) {
        Supplier<String> places = () -> object.plus(draft, "inbounds ", "i8", "i32 " + scope.masked(bytes - 4))
                .aligned(4);
        String place = places.get();
        scope.put("volatile ", Type.I32, scope.expressions.of(Type.I32, 1), place);
        scope.absorb(Type.I32, scope.fetch("volatile ", Type.I32, bytes == OBJECT ? places.get() : place));
        draft.close("");
    }

    /** Writes into the caller's entry block. */
    void allowIn(Body caller) {
        Pointer object = allocate(OBJECT);
        RandomKernel.copy(draft, object, RandomKernel.TABLE, OBJECT);
        draft.keep();
        caller.allow(3, Company.UNKNOWN, () -> writeCall(caller.scope, object));
    }

    private void writeCall(Scope caller, Pointer object) {
        caller.subject();
        String few = choose.oneIn(2) ? caller.masked(1) : "1";
        String depth = draft.binary("add", Type.I32, few, isGuaranteed ? "" + OVERFLOWING_DEPTH : "1");
        caller.absorb(result, call(caller, "", depth, object.name()));
    }

    private String argument(Scope caller, Type type) {
        String value = caller.expressions.of(type, 0);
        return type.equals(result) ? caller.digested(type, value) : value;
    }

    private String call(Scope caller, String marker, String left, String object) {
        int index = choose.below(signatures.size());
        String target = NAME + index;
        if (haveOneSignature && choose.oneIn(2)) {
            String entry = choose.oneIn(2) ? caller.masked(3) : draft.binary("and", Type.I32, left, "3");
            target = draft.value("load ptr, " + new Pointer(AddressSpace.CONSTANT, TABLE).row(draft, 8, entry));
        }
        String arguments = signatures.get(index).stream()
                .map(type -> ", " + type + " " + argument(caller, type))
                .collect(Collectors.joining());
        return draft.value(marker + "call " + convention + result + " " + target + "(i32 " + left + arguments
                + object(object) + ")");
    }
}
