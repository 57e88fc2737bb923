package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A section of DWARF 4, with zeros where it refers to other sections. Tools find a line table through the compile unit
 * that covers an address, so a table comes with one unit that covers all the code.
 */
public final class DebugSection {
    static final int VERSION = 4;

    /** What a section can refer to. */
    public enum Anchor {
        CODE_START(".text", RelocationType.ABS64),
        CODE_END(".text", RelocationType.ABS64),
        ABBREVIATIONS(".debug_abbrev", RelocationType.ABS32),
        LINES(".debug_line", RelocationType.ABS32);

        private final String section;
        private final RelocationType type;

        Anchor(String section, RelocationType type) {
            this.section = section;
            this.type = type;
        }

        public String section() {
            return section;
        }

        public RelocationType type() {
            return type;
        }

        /** How far into its section the anchor lies. */
        public long offset(long codeBytes) {
            return this == CODE_END ? codeBytes : 0;
        }
    }

    public record Reference(int offset, Anchor anchor) {}

    private final String name;
    private final Bytes contents = new Bytes();
    private final List<Reference> references = new ArrayList<>();

    DebugSection(String name) {
        this.name = name;
    }

    /** All sections for a table whose addresses count from the start of the code; none for an empty table. */
    static List<DebugSection> of(LineTable lines, long codeBytes) {
        return lines.size() == 0
                ? List.of()
                : List.of(abbreviations(), unit(lines), new LineProgramWriter(lines).write(codeBytes));
    }

    public static DebugSection abbreviations() {
        DebugSection section = new DebugSection(Anchor.ABBREVIATIONS.section);
        section.contents.put(new byte[] {1, Dwarf.TAG_COMPILE_UNIT, 0});
        section.attribute(Dwarf.AT_PRODUCER, Dwarf.FORM_STRING);
        section.attribute(Dwarf.AT_NAME, Dwarf.FORM_STRING);
        section.attribute(Dwarf.AT_STMT_LIST, Dwarf.FORM_SEC_OFFSET);
        section.attribute(Dwarf.AT_LOW_PC, Dwarf.FORM_ADDR);
        section.attribute(Dwarf.AT_HIGH_PC, Dwarf.FORM_ADDR);
        section.attribute(0, 0);
        section.contents.putByte(0);
        return section;
    }

    /** The compile unit of a table that is not empty. It is named after the file of the first row. */
    public static DebugSection unit(LineTable lines) {
        DebugSection section = new DebugSection(".debug_info");
        int length = section.contents.skip(Integer.BYTES);
        section.contents.putShort(VERSION);
        section.refer(Anchor.ABBREVIATIONS);
        section.contents.putByte(Long.BYTES);
        section.contents.putByte(1);
        section.putString("Wavesmith");
        section.putString(Objects.requireNonNull(lines.line(0)).path());
        section.refer(Anchor.LINES);
        section.refer(Anchor.CODE_START);
        section.refer(Anchor.CODE_END);
        section.closeLength(length);
        return section;
    }

    public String name() {
        return name;
    }

    public Bytes contents() {
        return contents;
    }

    /** By ascending offset. */
    public List<Reference> references() {
        return references;
    }

    private void attribute(int attribute, int form) {
        contents.putByte(attribute);
        contents.putByte(form);
    }

    void refer(Anchor anchor) {
        references.add(new Reference(contents.skip(anchor.type.size()), anchor));
    }

    void putString(String text) {
        contents.put(text.getBytes(UTF_8));
        contents.putByte(0);
    }

    /** Fills in a field that counts the bytes between itself and the present end. */
    void closeLength(int field) {
        contents.setInt(field, contents.size() - field - Integer.BYTES);
    }
}
