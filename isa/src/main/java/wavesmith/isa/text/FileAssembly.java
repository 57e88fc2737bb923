package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import wavesmith.isa.Encoder;
import wavesmith.isa.Immediate;
import wavesmith.isa.Instruction;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.object.ObjectUnit.Binding;
import wavesmith.isa.object.ObjectUnit.Section;
import wavesmith.isa.object.ObjectUnit.Visibility;
import wavesmith.isa.object.SymbolType;

/** Assembles one whole file into a loadable code object, in one pass: what refers forward is patched at the end. */
final class FileAssembly {
    /** These serve static linkers, and change nothing that is loaded. */
    private static final Set<String> IGNORED = Set.of(".ident", ".addrsig", ".addrsig_sym", ".no_dead_strip");

    private static final List<String> UNLOADED_SECTIONS = List.of(".AMDGPU.", ".note.GNU-stack", ".comment", ".debug_");
    /** Longest names first, since a section takes all whose names start with its own and a dot. */
    private static final List<Section> SECTIONS =
            List.of(Section.RELOCATED_READ_ONLY, Section.READ_ONLY, Section.TEXT, Section.DATA, Section.ZEROED);

    private static final List<String> SYMBOL_TYPES = List.of("notype", "object", "function");

    private static final String NEXT_FREE_SGPR = ".amdgcn.next_free_sgpr";
    private static final String NEXT_FREE_VGPR = ".amdgcn.next_free_vgpr";

    private final Target target;
    private final InstructionParser parser;
    private final Encoder encoder;
    private final Preprocessor lines;
    private final ObjectDraft draft;
    private final DataDirectives data;
    private final KernelBlocks blocks;

    FileAssembly(Target target, InstructionParser parser, Encoder encoder, String text, AssemblyScope scope) {
        this.target = target;
        this.parser = parser;
        this.encoder = encoder;
        draft = new ObjectDraft(target, scope);
        lines = new Preprocessor(text, draft.symbols, this::label);
        data = new DataDirectives(draft);
        blocks = new KernelBlocks(target, draft, lines);
    }

    static boolean changesNothing(String directive) {
        return IGNORED.contains(directive) || directive.startsWith(".cfi_");
    }

    byte[] assemble() {
        read();
        return draft.link(lines.place());
    }

    /** For text that goes into an object beside other code, which defines the names that a predicate accepts. */
    ObjectUnit assemblePart(Predicate<String> isDefinedBeside) {
        read();
        if (draft.metadata != null) {
            throw lines.place().error("kernels with metadata need an assembly file of their own");
        }
        return draft.finish(lines.place(), isDefinedBeside);
    }

    private void read() {
        raise(NEXT_FREE_SGPR, 0);
        raise(NEXT_FREE_VGPR, 0);
        for (Cursor in = lines.next(); in != null; in = lines.next()) {
            statement(in);
        }
    }

    private void label(String name, TextPosition place) {
        if (!draft.discarding) {
            draft.symbols.define(name, place);
        }
    }

    private void statement(Cursor in) {
        TextPosition start = in.place();
        String word = in.peek() == '.' ? in.word().toLowerCase(Locale.ROOT) : "";
        if (word.isEmpty()) {
            instruction(in, start);
        } else if (draft.lines.run(word, in) || changesNothing(word)) {
            return;
        } else if (!layoutDirective(word, in, start) && !symbolDirective(word, in)) {
            if (draft.discarding) {
                return;
            }
            if (!data.run(word, in)) {
                throw start.error("the directive " + word + " is not supported");
            }
        }
        in.expectEnd();
    }

    private void instruction(Cursor in, TextPosition start) {
        Statement statement = parser.parse(in);
        Instruction instruction = statement.instruction();
        countRegisters(instruction);
        SectionContents contents = draft.current();
        if (draft.discarding || contents.size() % Integer.BYTES != 0) {
            throw start.error("an instruction must be in a loaded section, at a multiple of 4 bytes");
        }
        long at = contents.reserve(encoder.size(instruction), start);
        if (contents.section == Section.TEXT) {
            draft.lines.noteInstruction(at);
        }
        Expression pending = statement.pending();
        if (pending == null) {
            contents.patch(at, encoder.encode(instruction), start);
            return;
        }
        Symbols.Location end = draft.location();
        draft.atEnd(() -> {
            resolve(statement, draft.symbols.evaluate(pending, statement.place()), end);
            contents.patch(at, encoder.encode(instruction), start);
        });
    }

    /** Keeps the variables that a kernel's descriptor can take its register counts from. */
    private void countRegisters(Instruction instruction) {
        for (int[] operands : List.of(instruction.defs, instruction.sources)) {
            for (int operand : operands) {
                boolean isSgpr = Operand.isSgpr(operand) && Operand.number(operand) < target.addressableSgprs();
                if (isSgpr || Operand.isVgpr(operand)) {
                    raise(isSgpr ? NEXT_FREE_SGPR : NEXT_FREE_VGPR, Operand.number(operand) + Operand.width(operand));
                }
            }
        }
        if (instruction.partner != null) {
            countRegisters(instruction.partner);
        }
    }

    private void raise(String variable, int least) {
        Long value = draft.symbols.scope.variables.own(variable);
        if (value == null || value < least) {
            draft.symbols.scope.variables.put(variable, (long) least);
        }
    }

    private void resolve(Statement statement, Symbols.Value value, Symbols.Location end) {
        if (statement.instruction().opcode.immediate() == Immediate.BRANCH) {
            statement.resolveBranch(draft.symbols, value, end);
        } else if (value.isAbsolute()) {
            statement.resolveLiteral(value.number());
        } else {
            // The distance to a slot of the offset table fills only the low word of a wide literal.
            int size = statement.instruction().isLiteralWide ? Long.BYTES : Integer.BYTES;
            draft.relocate(
                    new Symbols.Location(end.section(), end.offset() - size),
                    value.specifier().equals("gotpcrel") ? Integer.BYTES : size,
                    value,
                    statement.place());
        }
    }

    private boolean layoutDirective(String name, Cursor in, TextPosition start) {
        switch (name) {
            case ".text", ".data", ".rodata", ".bss" -> section(name, start);
            case ".section" -> {
                String given = in.peek() == '"' ? in.string() : in.until(',');
                // The name decides the flags, but for the program's own variables, which join the other data.
                String flags = in.until(Cursor.END).replace(" ", "");
                section(given.matches("[A-Za-z_]\\w*") && flags.startsWith(",\"aw\"") ? ".data" : given, start);
            }
            case ".amdgcn_target" -> {
                Target declared = TargetId.parse(in);
                draft.elfFlags = declared.elfFlags();
                if (!declared.name().equals(target.name())) {
                    throw start.error("the file is for " + declared + ", not for " + target);
                }
            }
            case ".amdhsa_code_object_version" -> draft.version = in.integer(target.isGeneric() ? 6 : 4, 6);
            case ".amdhsa_kernel" -> blocks.descriptor(in);
            case ".amdgpu_metadata" -> blocks.metadata(start);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void section(String name, TextPosition place) {
        for (Section section : SECTIONS) {
            if (name.equals(section.elfName()) || name.startsWith(section.elfName() + ".")) {
                draft.switchTo(section);
                return;
            }
        }
        if (UNLOADED_SECTIONS.stream().noneMatch(name::startsWith)) {
            throw place.error(
                    "the section '" + name + "' is not supported; use .text, .rodata, .data, .data.rel.ro or .bss");
        }
        draft.discarding = true;
    }

    private boolean symbolDirective(String name, Cursor in) {
        switch (name) {
            case ".globl", ".global" -> names(in).forEach(symbol -> symbol.binding = Binding.GLOBAL);
            case ".weak" -> names(in).forEach(symbol -> symbol.binding = Binding.WEAK);
            case ".local" -> names(in).forEach(symbol -> symbol.binding = Binding.LOCAL);
            case ".hidden" -> names(in).forEach(symbol -> symbol.visibility = Visibility.HIDDEN);
            case ".protected" -> names(in).forEach(symbol -> symbol.visibility = Visibility.PROTECTED);
            case ".internal" -> names(in).forEach(symbol -> symbol.visibility = Visibility.INTERNAL);
            case ".type", ".size", ".comm" -> {
                TextPosition place = in.place();
                String symbol = in.name();
                in.expect(',');
                property(name, symbol, in, place);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private List<ObjectDraft.Attributes> names(Cursor in) {
        List<ObjectDraft.Attributes> named = new ArrayList<>();
        do {
            named.add(draft.attributes(in.name()));
        } while (in.accept(','));
        return named;
    }

    private void property(String directive, String symbol, Cursor in, TextPosition place) {
        switch (directive) {
            case ".type" -> {
                in.expect('@');
                draft.attributes(symbol).type =
                        SymbolType.values()[in.choice(SYMBOL_TYPES, "function, object or notype")];
            }
            case ".size" -> {
                Expression size = ExpressionParser.parse(in);
                draft.atEnd(() -> draft.attributes(symbol).size = draft.symbols.absolute(size, place));
            }
            default -> common(symbol, in, place);
        }
    }

    /** With no other object to share it with, a common symbol is plain zeroed space. */
    private void common(String symbol, Cursor in, TextPosition place) {
        ObjectDraft.Attributes attributes = draft.attributes(symbol);
        attributes.size = in.number(0, Long.MAX_VALUE);
        attributes.type = SymbolType.OBJECT;
        attributes.binding = attributes.binding == null ? Binding.GLOBAL : attributes.binding;
        SectionContents zeroed = draft.contents(Section.ZEROED);
        zeroed.align(in.accept(',') ? DataDirectives.boundary(in) : 1, 1, 0, place);
        draft.symbols.defineAt(
                symbol, new Symbols.Location(Section.ZEROED, zeroed.reserve(attributes.size, place)), place);
    }
}
