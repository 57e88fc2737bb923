package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** A line of a draft that makes, reads or writes the stack slot of a variable. */
sealed interface SlotLine {
    /** The names of these slots start with this. */
    String PREFIX = "%v";

    record Slot(String name, String type) implements SlotLine {}

    record Load(String result, String type, String slot) implements SlotLine {}

    record Store(String typedValue, String slot) implements SlotLine {}

    /** Null for any other line. */
    static SlotLine of(String line) {
        String pointer = ", ptr addrspace(5) ";
        int equals = line.indexOf(" = ");
        if (line.startsWith("  " + PREFIX)) {
            return new Slot(
                    line.substring(2, equals), line.substring(equals + " = alloca ".length(), line.lastIndexOf(',')));
        }
        int at = line.indexOf(pointer + PREFIX);
        if (at < 0) {
            return null;
        }
        String slot = line.substring(at + pointer.length());
        return equals < 0
                ? new Store(line.substring("  store ".length(), at), slot)
                : new Load(line.substring(2, equals), line.substring(equals + " = load ".length(), at), slot);
    }

    /** The rewriter gets the lines of each function, from its head up to but not including its closing brace. */
    static String rewriteFunctions(String module, BiConsumer<List<String>, StringBuilder> rewriter) {
        StringBuilder text = new StringBuilder();
        List<String> function = new ArrayList<>();
        for (String line : module.lines().toList()) {
            if (line.equals("}")) {
                rewriter.accept(function, text);
                function.clear();
            }
            if (line.startsWith("define") || !function.isEmpty()) {
                function.add(line);
            } else {
                text.append(line).append('\n');
            }
        }
        return text.toString();
    }
}
