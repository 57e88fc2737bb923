package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/**
 * The {@link Form}s of one target, each made when it is first asked for. Threads share them without locks: a form is
 * immutable, so at worst two threads make the same one.
 */
final class Forms {
    private static final int ENCODINGS = Encoding.values().length;

    final MemoryLayouts memoryLayouts;
    private final Target target;
    private final ModifierRules modifierRules;
    /** By opcode id and encoding. */
    private final @Nullable Form[] @Nullable [] made = new Form[Opcode.count()][];

    Forms(Target target) {
        this.target = target;
        memoryLayouts = new MemoryLayouts(target);
        modifierRules = new ModifierRules(target, memoryLayouts);
    }

    Form of(Opcode opcode, Encoding encoding) {
        @Nullable Form[] row = made[opcode.id()];
        Form form = row == null ? null : row[encoding.ordinal()];
        return form != null ? form : make(opcode, encoding);
    }

    private Form make(Opcode opcode, Encoding encoding) {
        @Nullable Form[] row = made[opcode.id()];
        if (row == null) {
            row = new Form[ENCODINGS];
            made[opcode.id()] = row;
        }
        Form form = new Form(target, opcode, encoding, modifierRules);
        row[encoding.ordinal()] = form;
        return form;
    }
}
