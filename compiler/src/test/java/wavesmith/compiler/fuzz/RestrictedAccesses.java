package wavesmith.compiler.fuzz;

import wavesmith.compiler.fuzz.ArrayView.Place;
import wavesmith.compiler.ir.Type;

/**
 * Writes accesses through two {@code restrict} pointers to neighbouring elements, as a call or as LLVM leaves one that it has
 * inlined. The promise holds for one call only: in the next turn of a loop, one pointer may be what the other was.
 */
final class RestrictedAccesses {
    private static final String RESTRICTED = "@forward";

    /** The same function without the promise, whose pointers may be equal. */
    private static final String FREE = "@forward.free";

    /** The kernel's attribute allows this work item, but no launch has it. */
    private static final int UNUSED_ITEM = 100;

    private final Choices choose;
    private final Draft draft;

    /** Writes the functions. */
    RestrictedAccesses(Choices choose, Draft draft) {
        this.choose = choose;
        this.draft = draft;
        define(RESTRICTED, "ptr noalias");
        define(FREE, "ptr");
    }

    private void define(String name, String parameter) {
        String inlining = choose.word("alwaysinline nounwind noinline");
        draft.line("define internal i8 %s(%s %%to, %2$s %%from) %s {\nentry:".formatted(name, parameter, inlining));
        draft.effect("ret i8 " + writeAccesses("ptr %to", "ptr %from"));
        draft.line("}");
    }

    private String writeAccesses(String to, String from) {
        String before = draft.value("load i8, " + from);
        String sum = draft.binary("add", Type.I8, draft.value("load i8, " + to), before);
        draft.effect("store i8 " + sum + ", " + to);
        return draft.binary("xor", Type.I8, draft.value("load i8, " + from), sum);
    }

    void write(Scope scope, TypedArrays arrays, Subscripts subscripts) {
        ArrayView view = arrays.view(ArrayView::isWritable);
        Pointer entry = subscripts.entry(view, 2);
        int ahead = choose.below(2);
        boolean isRestricted = !choose.oneIn(3) || !choose.mayUseGenericPointers();
        Place to = view.neighbour(scope, choose.oneIn(3) ? entry : disguised(entry), ahead);
        Place from =
                isRestricted ? view.neighbour(scope, entry, 1 - ahead) : view.within(scope, subscripts.entry(view, 1));
        if (!isRestricted || (choose.oneIn(2) && choose.mayUseGenericPointers())) {
            String arguments = to.pointer().flat(draft) + ", " + from.pointer().flat(draft);
            scope.absorb(Type.I8, draft.value("call i8 " + (isRestricted ? RESTRICTED : FREE) + "(" + arguments + ")"));
            return;
        }
        String domain = ", " + draft.distinctMetadata("");
        String written = declareScope(domain);
        String read = declareScope(domain);
        String notes = ", !alias.scope %s, !noalias %s";
        scope.absorb(
                Type.I8,
                writeAccesses(
                        to.pointer() + notes.formatted(written, read),
                        from.pointer() + notes.formatted(read, written)));
    }

    /** The same address, though no compiler can tell, so that only the promise keeps the accesses apart. */
    private Pointer disguised(Pointer pointer) {
        String never = draft.binary("icmp eq", Type.I32, "%item", "" + UNUSED_ITEM);
        return pointer.plus(draft, "inbounds ", "i64", "i32 " + draft.cast("zext", Type.I1, never, Type.I32));
    }

    private String declareScope(String domain) {
        String list = draft.metadata(draft.distinctMetadata(domain));
        draft.effect("call void @llvm.experimental.noalias.scope.decl(metadata " + list + ")");
        return list;
    }
}
