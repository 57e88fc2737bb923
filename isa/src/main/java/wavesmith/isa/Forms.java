package wavesmith.isa;

import org.jspecify.annotations.Nullable;

/**
 * The {@link Form}s of one target, each made when it is first asked for. Threads share them without locks: a form is
 * immutable, so at worst two threads make the same one.
 */
final class Forms {
    private static final int ENCODINGS = Encoding.values().length;

    final MemoryLayouts memoryLayouts;
    final OperandShapes shapes = new OperandShapes();
    private final Target target;
    private final ModifierRules modifierRules;
    /** By opcode id and encoding. */
    private final @Nullable Form[] made = new Form[Opcode.count() * ENCODINGS];

    Forms(Target target) {
        this.target = target;
        memoryLayouts = new MemoryLayouts(target);
        modifierRules = new ModifierRules(target, memoryLayouts);
    }

    Form of(Opcode opcode, Encoding encoding) {
        Form form = made[index(opcode, encoding)];
        return form != null ? form : make(opcode, encoding);
    }

    private Form make(Opcode opcode, Encoding encoding) {
        Form form = new Form(target, opcode, encoding, modifierRules);
        made[index(opcode, encoding)] = form;
        return form;
    }

    private static int index(Opcode opcode, Encoding encoding) {
        return opcode.id() * ENCODINGS + encoding.ordinal();
    }
}
