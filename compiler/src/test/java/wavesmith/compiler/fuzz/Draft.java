package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import wavesmith.compiler.ir.Type;

/** The text of a module in pieces, some of which have a simpler stand-in that leaves the module valid. */
final class Draft {
    private record Piece(String text, String simpler) {}

    private final List<Piece> pieces = new ArrayList<>();
    private final StringBuilder open = new StringBuilder();
    private final Map<Expressions, Map<Type, List<String>>> recent = new HashMap<>();
    private final Map<String, String> metadata = new LinkedHashMap<>();
    private int temporaries;
    private int labels;

    void line(String text) {
        open.append(text).append('\n');
    }

    /** Writes an instruction that has no result. */
    void effect(String instruction) {
        line("  " + instruction);
    }

    /** Writes an instruction, and gives the name of its result. */
    String value(String instruction) {
        String name = "%t" + temporaries++;
        effect(name + " = " + instruction);
        return name;
    }

    String binary(String op, Type type, String left, String right) {
        return value(op + " " + type + " " + left + ", " + right);
    }

    String cast(String op, Type from, String value, Type to) {
        return value(op + " " + from + " " + value + " to " + to);
    }

    /** The condition has an element for each of the type's. */
    String select(Type type, String condition, String ifTrue, String ifFalse) {
        return value("select " + type.withScalar(Type.I1) + " " + condition + ", " + type + " " + ifTrue + ", " + type
                + " " + ifFalse);
    }

    /** Calls an intrinsic whose operands have the type of its result. */
    String intrinsic(String name, Type type, String... operands) {
        String flag = name.equals("abs") || name.equals("ctlz") || name.equals("cttz") ? ", i1 false" : "";
        return call(type, name, type + " " + String.join(", " + type + " ", operands) + flag);
    }

    /** Calls an intrinsic with operands that have their types before them. */
    String call(Type type, String name, String... operands) {
        return value("call " + type + " @llvm." + name + "(" + String.join(", ", operands) + ")");
    }

    /** Builds a struct from a value for each field's type. */
    String struct(Type type, Function<Type, String> fields) {
        String struct = "poison";
        for (int i = 0; i < type.count(); i++) {
            Type field = type.member(i);
            struct = value("insertvalue %s %s, %s %s, %d".formatted(type, struct, field, fields.apply(field), i));
        }
        return struct;
    }

    /** The name of a metadata node with these operands. */
    String metadata(String operands) {
        return metadataNode("!{" + operands + "}");
    }

    /** The name of a new node whose first operand is itself. The others each follow a comma. */
    String distinctMetadata(String others) {
        return metadataNode("distinct !{!" + (metadata.size() + 1) + others + "}");
    }

    private String metadataNode(String text) {
        return metadata.computeIfAbsent(text, _ -> "!" + (metadata.size() + 1));
    }

    String newLabel() {
        return "b" + labels++;
    }

    /** Starts a block, which must stay. */
    void start(String label) {
        line(label + ":");
        keep();
    }

    /** The values of a type that a writer has noted in the open piece for another use. */
    List<String> recent(Expressions writer, Type type) {
        return recent.computeIfAbsent(writer, _ -> new HashMap<>()).computeIfAbsent(type, _ -> new ArrayList<>());
    }

    /** What was written since the last piece must stay. */
    void keep() {
        close(open.toString());
    }

    /** What was written since the last piece may give way to this text. */
    void close(String simpler) {
        pieces.add(new Piece(open.toString(), simpler));
        open.setLength(0);
        recent.clear();
    }

    String text() {
        StringBuilder text = new StringBuilder();
        pieces.forEach(piece -> text.append(piece.text));
        metadata.forEach(
                (node, name) -> text.append(name).append(" = ").append(node).append('\n'));
        return text.toString();
    }

    /** Simplifies ever smaller runs of pieces, and then single ones until none gives way, as long as the text fails. */
    void shrink(Predicate<String> fails) {
        int run = Integer.highestOneBit(pieces.size());
        while (simplifyRuns(run, fails) || run > 1) {
            run = Math.max(1, run / 2);
        }
    }

    private boolean simplifyRuns(int run, Predicate<String> fails) {
        boolean hasChanged = false;
        for (int start = 0; start < pieces.size(); start += run) {
            List<Piece> span = pieces.subList(start, Math.min(pieces.size(), start + run));
            List<Piece> before = List.copyOf(span);
            span.replaceAll(piece -> new Piece(piece.simpler, piece.simpler));
            if (!span.equals(before) && fails.test(text())) {
                hasChanged = true;
            } else {
                Collections.copy(span, before);
            }
        }
        return hasChanged;
    }
}
