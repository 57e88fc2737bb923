package wavesmith.isa.object;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Target;

/**
 * What a compiler or an assembler makes, before it has addresses: the contents of sections, symbols, relocations and
 * metadata. It holds what a relocatable object file does.
 */
public final class ObjectUnit {
    /** That of the constructors and destructors which ask for none. Constructors run from priority 0 up. */
    public static final int LAST_PRIORITY = 65535;

    /** The sections that a unit can fill. */
    public enum Section {
        READ_ONLY(".rodata"),
        TEXT(".text"),
        /** The addresses of the constructors of globals. */
        INIT_ARRAY(".init_array"),
        FINI_ARRAY(".fini_array"),
        /** Constants that hold addresses, which the loader has to write. */
        RELOCATED_READ_ONLY(".data.rel.ro"),
        DATA(".data"),
        /** Zeros, which take no room in the file. */
        ZEROED(".bss");

        private final String elfName;

        Section(String elfName) {
            this.elfName = elfName;
        }

        public String elfName() {
            return elfName;
        }

        /** Whether it is an array of functions, whose parts a linker sorts by priority. */
        public boolean isArray() {
            return this == INIT_ARRAY || this == FINI_ARRAY;
        }

        /** The name of the part of an array that has a priority. */
        public String elfName(int priority) {
            return priority == LAST_PRIORITY ? elfName : elfName + "." + priority;
        }

        public boolean isBound(String name) {
            return name.equals(boundName(false)) || name.equals(boundName(true));
        }

        /** The symbol that a linker defines at the start or the end of an array of functions. */
        public String boundName(boolean atEnd) {
            return "__" + elfName.substring(1) + (atEnd ? "_end" : "_start");
        }
    }

    /** In the order of ELF's {@code STB_*} numbers. */
    public enum Binding {
        LOCAL,
        GLOBAL,
        WEAK
    }

    /** In the order of ELF's {@code STV_*} numbers. */
    public enum Visibility {
        DEFAULT,
        INTERNAL,
        HIDDEN,
        PROTECTED
    }

    /** A name for a place in a section or, without a section, for something that the loader must provide. */
    public record Symbol(
            String name,
            SymbolType type,
            Binding binding,
            Visibility visibility,
            @Nullable Section section,
            long offset,
            long size) {

        /** Whether the loader sees it. */
        public boolean exported() {
            return binding != Binding.LOCAL && (visibility == Visibility.DEFAULT || visibility == Visibility.PROTECTED);
        }

        /** Whether the loader may bind the name to another object's definition. */
        boolean isPreemptible() {
            return section == null || (exported() && visibility == Visibility.DEFAULT);
        }

        /** Appends the symbol to an ELF symbol table, with what only the file's writer knows. */
        void writeEntry(Bytes table, int nameOffset, Binding finalBinding, int sectionIndex, long value) {
            table.putInt(nameOffset);
            table.putByte((finalBinding.ordinal() << 4) | type.ordinal());
            table.putByte(visibility.ordinal());
            table.putShort(sectionIndex);
            table.putLong(value);
            table.putLong(size);
        }
    }

    public record Relocation(Section section, int offset, RelocationType type, String symbol, long addend) {}

    /** The start of a part of a section that is a section of its own in a relocatable object, and the end of the part before. */
    record Run(Section section, String name, int alignment, int start, int previousEnd) {}

    private final int flags;
    private final int version;
    private final Bytes[] contents = new Bytes[Section.ZEROED.ordinal()];
    private final int[] alignments = {1, 4, 8, 8, 1, 1, 1};
    private long zeroedSize;
    private final Map<String, Symbol> symbols = new LinkedHashMap<>();
    private final Map<String, Long> constants = new LinkedHashMap<>();
    private final Set<String> mentioned = new LinkedHashSet<>();
    private final List<Relocation> relocations = new ArrayList<>();
    private final List<Run> runs = new ArrayList<>();
    private MetadataNode.@Nullable Mapping metadata;
    private LineTable lines = new LineTable();

    /** Starts an empty unit for a target, with that target's XNACK and SRAM ECC settings. */
    public ObjectUnit(Target target, int version) {
        this(target.elfFlags(), version);
    }

    /** Starts an empty unit with the ELF header's flags and a code object version. */
    public ObjectUnit(int flags, int version) {
        this.flags = flags;
        this.version = version;
        for (int i = 0; i < contents.length; i++) {
            contents[i] = new Bytes();
        }
    }

    /** The bytes of any section but {@code ZEROED}, to append to. */
    public Bytes contents(Section section) {
        return contents[section.ordinal()];
    }

    public long size(Section section) {
        return section == Section.ZEROED ? zeroedSize : contents(section).size();
    }

    public void appendZeros(Section section, long count) {
        if (section == Section.ZEROED) {
            zeroedSize += count;
        } else {
            contents(section).skip(Math.toIntExact(count));
        }
    }

    /** Pads the section with zeros to a multiple of a power of two, and has the section itself start at one. */
    public void align(Section section, int alignment) {
        alignments[section.ordinal()] = Math.max(alignments[section.ordinal()], alignment);
        appendZeros(section, -size(section) & (alignment - 1));
    }

    /** Aligns the code, padding with an instruction. */
    public void alignText(int alignment, int instruction) {
        Bytes text = contents(Section.TEXT);
        text.align(4);
        while ((text.size() & (alignment - 1)) != 0) {
            text.putInt(instruction);
        }
        align(Section.TEXT, alignment);
    }

    /**
     * Adds a symbol. One that relocations name and nobody adds is taken for a global that the loader provides.
     *
     * @throws ObjectFormatException if the name is taken
     */
    public void add(Symbol symbol) {
        mentioned.add(symbol.name);
        if (symbols.putIfAbsent(symbol.name, symbol) != null) {
            throw new ObjectFormatException("the symbol '" + symbol.name + "' is defined twice");
        }
    }

    public void add(Relocation relocation) {
        mentioned.add(relocation.symbol);
        relocations.add(relocation);
    }

    /** Appends the sections of another unit, with their symbols and relocations. What it only uses is left to be added. */
    public void append(ObjectUnit part) {
        long[] starts = new long[alignments.length];
        for (Section section : Section.values()) {
            if (part.uses(section)) {
                align(section, part.alignment(section));
                starts[section.ordinal()] = size(section);
                if (section == Section.ZEROED) {
                    appendZeros(section, part.zeroedSize);
                } else {
                    contents(section).put(part.contents(section));
                }
            }
        }
        for (Symbol own : part.symbols.values()) {
            if (own.section != null) {
                add(new Symbol(
                        own.name,
                        own.type,
                        own.binding,
                        own.visibility,
                        own.section,
                        starts[own.section.ordinal()] + own.offset,
                        own.size));
            }
        }
        for (Relocation own : part.relocations) {
            add(new Relocation(
                    own.section, (int) starts[own.section.ordinal()] + own.offset, own.type, own.symbol, own.addend));
        }
    }

    /** The priority that ends the name of a part of an array. */
    public static int priorityIn(String name) {
        String suffix = name.substring(name.lastIndexOf('.') + 1);
        return suffix.matches("\\d{1,9}") ? Integer.parseInt(suffix) : LAST_PRIORITY;
    }

    /** Gives a priority to what is appended to an array from now on. It must be later than those before. */
    public void startPriority(Section array, int priority) {
        int start = contents(array).size();
        runs.add(new Run(array, array.elfName(priority), Long.BYTES, start, start));
    }

    /** Gives what is appended to {@code DATA} from now on a section of this name, if the unit becomes a relocatable object. */
    public void startNamedData(String name, int alignment) {
        Bytes data = contents(Section.DATA);
        int previousEnd = data.size();
        // The gap tells a symbol at the end of one part from one at the start of the next.
        data.skip(1);
        align(Section.DATA, alignment);
        runs.add(new Run(Section.DATA, name, alignment, data.size(), previousEnd));
    }

    /** Adds a hidden global symbol whose value is a number. Only a relocatable object keeps it. */
    public void addConstant(String name, long value) {
        constants.put(name, value);
    }

    /** A symbol that was added. */
    public Symbol symbol(String name) {
        return Objects.requireNonNull(symbols.get(name), name);
    }

    /** Appends a kernel's descriptor to a section, and names it {@code KERNEL.kd}. */
    public void addDescriptor(
            Section section, String kernel, KernelDescriptor descriptor, Binding binding, Visibility visibility) {
        int offset = contents(section).size();
        contents(section).put(descriptor.toBytes());
        add(new Symbol(kernel + ".kd", SymbolType.OBJECT, binding, visibility, section, offset, KernelDescriptor.SIZE));
        int position = KernelDescriptor.ENTRY_OFFSET_POSITION;
        add(new Relocation(section, offset + position, RelocationType.REL64, kernel, position));
    }

    /** The source lines of the code, to add to. Their addresses are offsets in {@code TEXT}. */
    public LineTable lines() {
        return lines;
    }

    public void setLines(LineTable lines) {
        this.lines = lines;
    }

    public void setMetadata(MetadataNode.Mapping metadata) {
        this.metadata = metadata;
    }

    /**
     * Links the unit on its own into a loadable code object.
     *
     * @throws ObjectFormatException if a relocation can be applied neither now nor by a loader
     */
    public byte[] link() {
        return new SharedObjectWriter(this).write();
    }

    /** Writes the unit as a relocatable object file. */
    public byte[] toRelocatable() {
        return new RelocatableObjectWriter(this).write();
    }

    /** Whether a section has contents or a symbol. */
    public boolean uses(Section section) {
        boolean used = size(section) > 0;
        for (Symbol symbol : symbols.values()) {
            used |= symbol.section == section;
        }
        return used;
    }

    /** Whether linking defines the name, as the start or the end of an array of functions. */
    boolean isBound(String name) {
        for (Section array : List.of(Section.INIT_ARRAY, Section.FINI_ARRAY)) {
            if (size(array) > 0 && array.isBound(name)) {
                return true;
            }
        }
        return false;
    }

    Symbol symbolOrExternal(String name) {
        Symbol symbol = symbols.get(name);
        return symbol != null
                ? symbol
                : new Symbol(name, SymbolType.NONE, Binding.GLOBAL, Visibility.DEFAULT, null, 0, 0);
    }

    int flags() {
        return flags;
    }

    int version() {
        return version;
    }

    int alignment(Section section) {
        return alignments[section.ordinal()];
    }

    /** By name, with those that it only uses if they were added. */
    public Map<String, Symbol> symbols() {
        return symbols;
    }

    List<Run> runs(Section section) {
        return runs.stream().filter(run -> run.section == section).toList();
    }

    Map<String, Long> constants() {
        return constants;
    }

    /** All names, in the order in which they were first defined or used. */
    Set<String> names() {
        return mentioned;
    }

    List<Relocation> relocations() {
        return relocations;
    }

    MetadataNode.@Nullable Mapping metadata() {
        return metadata;
    }
}
