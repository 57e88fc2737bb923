package wavesmith.generator.table;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks the instruction table and writes {@code Opcodes}, the ids, and {@code OpcodeData}, the rest.
 *
 * <p>Each row becomes a fixed-size record of characters in a string constant, which the JVM loads without running any
 * code. The isa module's {@code Opcode} reads these records.
 */
public final class TableCompiler {
    private static final Set<String> NOT_TRAITS = Set.of("mirrors", "ignores_exec");
    private static final Set<String> KEYS = Set.of("as", "swaps", "passes", "bytes", "dual", "arguments", "immediate");
    private static final Map<String, String> MIRRORS = Map.of("lt", "gt", "gt", "lt", "le", "ge", "ge", "le");
    /** A string constant holds at most 65,535 bytes. */
    private static final int RECORDS_PER_CONSTANT = 300;

    private final List<Row> rows;
    private final Map<String, Integer> ids = new HashMap<>();
    private final Map<String, Row> numbered = new HashMap<>();
    private final Pool names = new Pool();
    private final Pool slots = new Pool();
    private final Pool signatures = new Pool();
    private final Pool properties = new Pool();

    TableCompiler(List<Row> rows) {
        this.rows = rows;
        for (Row row : rows) {
            if (ids.put(row.name(), names.indexOf(row.name())) != null) {
                throw new IllegalArgumentException(row.location() + ": " + row.name() + " is defined twice");
            }
        }
    }

    /** Reads {@code src/main/tables} of a module and writes the sources under {@code out}. */
    public static void generate(Path module, Path out) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (Stream<Path> files = Files.list(module.resolve("src/main/tables"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".table"))
                    .sorted()
                    .toList()) {
                rows.addAll(TableReader.read(String.valueOf(file.getFileName()), Files.readAllLines(file)));
            }
        }
        TableCompiler compiler = new TableCompiler(rows);
        Path folder = Files.createDirectories(out.resolve("wavesmith/isa"));
        write(folder.resolve("Opcodes.java"), compiler.idSource());
        write(folder.resolve("OpcodeData.java"), compiler.dataSource());
    }

    /** Leaves an unchanged file alone, so that incremental builds see nothing to do. */
    private static void write(Path file, String source) throws IOException {
        if (!Files.exists(file) || !Files.readString(file).equals(source)) {
            Files.writeString(file, source);
        }
    }

    private String idSource() {
        StringBuilder constants = new StringBuilder();
        for (int id = 0; id < rows.size(); id++) {
            constants.append("    public static final int %s = %d;\n"
                    .formatted(upper(rows.get(id).name()), id));
        }
        return """
            package wavesmith.isa;

            /** The id of each {@link Opcode}. Generated from the instruction table. */
            public final class Opcodes {
            %s
                private Opcodes() {}
            }
            """.formatted(constants);
    }

    String dataSource() {
        List<String> constants = new ArrayList<>();
        for (int first = 0; first < rows.size(); first += RECORDS_PER_CONSTANT) {
            constants.add(rows.subList(first, Math.min(first + RECORDS_PER_CONSTANT, rows.size())).stream()
                    .map(this::record)
                    .collect(Collectors.joining("\"\n+ \"", "\"", "\"")));
        }
        return """
            package wavesmith.isa;

            /** Generated from the instruction table. */
            final class OpcodeData {
            static final int COUNT = %d;
            static final String NAMES = "%s ";
            static final char[] RECORDS = String.join("", %s).toCharArray();

            private OpcodeData() {}

            static Slot[] slots() { return new Slot[] {
            %s};
            }

            static OperandSignature[] signatures(Slot[] s) { return new OperandSignature[] {
            %s};
            }

            static Properties[] properties() { return new Properties[] {
            %s};
            }
            }
            """.formatted(
                        rows.size(),
                        names.join(" "),
                        String.join(",\n", constants),
                        slots.join(",\n"),
                        signatures.join(",\n"),
                        properties.join(",\n"));
    }

    /** The signature, the properties anywhere and the swapped twin; then each set's number, properties and mnemonic. */
    private String record(Row row) {
        try {
            List<Integer> fields =
                    new ArrayList<>(List.of(signature(row), properties(row, row.traitsAnywhere()), swapped(row) + 1));
            for (int set = 0; set < Row.SETS.size(); set++) {
                checkNumberIsFree(row, set);
                List<String> traits = row.traitsIn(set);
                fields.add(row.numbers().get(set) + 1);
                fields.add(properties(row, traits));
                fields.add(names.indexOf(Row.value(traits, "as").orElse(row.name())));
            }
            return fields.stream()
                    .map(field -> (field < 256 ? "\\%03o" : "\\u%04x").formatted(field))
                    .collect(Collectors.joining());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(row.location() + ": " + e.getMessage(), e);
        }
    }

    private void checkNumberIsFree(Row row, int set) {
        int number = row.numbers().get(set);
        Row other = number == Row.ABSENT ? null : numbered.put(row.format() + " " + set + " " + number, row);
        if (other != null) {
            throw new IllegalArgumentException(
                    row.name() + " has the number of " + other.name() + " on gfx" + Row.SETS.get(set));
        }
    }

    private int signature(Row row) {
        String[] sides = row.operands().split("=", -1);
        if (sides.length != 2) {
            throw new IllegalArgumentException("expected operands of the form defs=sources");
        }
        List<String> defs =
                split(sides[0]).stream().map(def -> slot(row, def, true)).toList();
        List<String> sources = split(sides[1]);
        int tied = sources.indexOf("tied");
        if (tied >= 0 && defs.isEmpty()) {
            throw new IllegalArgumentException("a tied source needs a def");
        }
        return signatures.indexOf("new OperandSignature(Format.%s, new Slot[] {%s}, new Slot[] {%s}, %d)"
                .formatted(
                        upper(row.format()),
                        String.join(", ", defs),
                        sources.stream()
                                .map(source -> source.equals("tied") ? defs.getFirst() : slot(row, source, false))
                                .collect(Collectors.joining(", ")),
                        tied));
    }

    private String slot(Row row, String text, boolean isDef) {
        return "s[" + slots.indexOf(SlotSyntax.toJava(row, text, isDef)) + "]";
    }

    private int properties(Row row, List<String> words) {
        Set<String> traits = new TreeSet<>();
        for (String word : words) {
            int colon = word.indexOf(':');
            if (colon >= 0 && !KEYS.contains(word.substring(0, colon))) {
                throw new IllegalArgumentException("unknown trait '" + word + "'");
            }
            if (colon < 0 && !NOT_TRAITS.contains(word)) {
                traits.add(word);
            }
        }
        if (traits.contains("atomic")) {
            traits.addAll(List.of("load", "store"));
        }
        if (!row.isScalar() && !words.contains("ignores_exec") && !words.contains("cache_control")) {
            traits.add("reads_exec");
        }
        if (words.contains("mirrors") && mirror(row.name()).equals(row.name())) {
            traits.add("commutes");
        }
        return properties.indexOf("new Properties(0L%s, Immediate.%s, %s, %s, %s, %s)"
                .formatted(
                        traits.stream()
                                .map(trait -> " | Trait." + upper(trait) + ".bit()")
                                .collect(Collectors.joining()),
                        upper(Row.value(words, "immediate").orElse("none")),
                        Row.value(words, "passes").orElse("0"),
                        Row.value(words, "bytes").orElse("0"),
                        Row.value(words, "dual").orElse("-1"),
                        Row.value(words, "arguments").orElse("0")));
    }

    private int swapped(Row row) {
        String twin = row.traits().contains("commutes")
                ? row.name()
                : row.traits().contains("mirrors")
                        ? mirror(row.name())
                        : Row.value(row.traits(), "swaps").orElse("");
        Integer id = twin.isEmpty() ? Integer.valueOf(-1) : ids.get(twin);
        if (id == null) {
            throw new IllegalArgumentException("there is no instruction " + twin + " to swap with");
        }
        return id;
    }

    /** The compare that holds for exchanged operands: gt for lt, nge for nle, eq for eq. */
    private static String mirror(String compare) {
        int end = compare.lastIndexOf('_');
        String relation = compare.substring(end - 2, end);
        return compare.substring(0, end - 2) + MIRRORS.getOrDefault(relation, relation) + compare.substring(end);
    }

    private static List<String> split(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }

    private static String upper(String word) {
        return word.toUpperCase(Locale.ROOT);
    }
}
