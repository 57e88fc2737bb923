package wavesmith.compiler.fuzz;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Spells the variables of a generated text as clang does before any optimization. All slots stand at the top of the
 * function, and are reached through flat pointers. A bool is a byte. Some variables are fields of one struct.
 */
final class ClangForm {
    private static final String STRUCT = "%locals";

    /** The field is negative for a variable with a slot of its own. */
    private record Local(String name, String type, int field) {
        boolean isBool() {
            return type.equals("i1");
        }

        String inMemory() {
            return isBool() ? "i8" : type;
        }
    }

    private final boolean isForOptimizer;
    private final Map<String, Local> locals = new LinkedHashMap<>();
    private final List<String> fields = new ArrayList<>();
    private final StringBuilder text;
    private int temporaries;

    private ClangForm(StringBuilder text, boolean isForOptimizer) {
        this.text = text;
        this.isForOptimizer = isForOptimizer;
    }

    /** Only IR for the optimizer has lifetime markers and promises on loads; the other kind forbids optimizing. */
    static String of(String module, boolean isForOptimizer) {
        return SlotLine.rewriteFunctions(module, (lines, text) -> new ClangForm(text, isForOptimizer).write(lines));
    }

    private void write(List<String> lines) {
        for (String line : lines) {
            if (SlotLine.of(line) instanceof SlotLine.Slot(String name, String type)) {
                boolean isField = locals.size() % 3 == 2;
                locals.put(name, new Local(name, type, isField ? fields.size() : -1));
                if (isField) {
                    fields.add(locals.get(name).inMemory());
                }
            }
        }
        String head = lines.getFirst();
        boolean staysUnoptimized = !isForOptimizer && !head.contains("alwaysinline");
        text.append(head, 0, head.length() - 1)
                .append(staysUnoptimized ? "noinline optnone " : "")
                .append("convergent mustprogress nounwind {\nentry:\n");
        writeSlots();
        String previous = "";
        for (String line : lines.subList(2, lines.size())) {
            boolean leaves = line.contains("musttail") || (line.startsWith("  ret ") && !previous.contains("musttail"));
            if (leaves) {
                List.copyOf(locals.values()).reversed().forEach(local -> writeMarker("end", local));
            }
            rewrite(line);
            previous = line;
        }
    }

    private String structType() {
        return fields.stream().collect(Collectors.joining(", ", "{", "}"));
    }

    private void writeSlots() {
        Map<String, String> slots = new LinkedHashMap<>(Map.of(STRUCT, structType()));
        locals.values().stream()
                .filter(local -> local.field < 0)
                .forEach(local -> slots.put(local.name, local.inMemory()));
        slots.forEach((name, type) -> line(name + " = alloca " + type + ", addrspace(5)"));
        slots.forEach((name, _) -> line(name + ".ascast = addrspacecast ptr addrspace(5) " + name + " to ptr"));
    }

    private void rewrite(String line) {
        switch (SlotLine.of(line)) {
            case SlotLine.Slot slot -> writeMarker("start", locals.get(slot.name()));
            case SlotLine.Load(String result, String _, String slot) -> writeLoad(result, locals.get(slot));
            case SlotLine.Store(String typed, String slot) -> {
                Local local = locals.get(slot);
                String value = local.isBool() ? "i8 " + value("zext " + typed + " to i8") : typed;
                line("store " + value + ", ptr " + address(local));
            }
            case null -> text.append(line).append('\n');
        }
    }

    private void writeLoad(String result, Local local) {
        String load = "load " + local.inMemory() + ", ptr " + address(local);
        if (local.isBool()) {
            String promise = isForOptimizer ? ", !range !{i8 0, i8 2}, !noundef !{}" : "";
            line(result + " = trunc i8 " + value(load + promise) + " to i1");
        } else {
            line(result + " = " + load);
        }
    }

    private void writeMarker(String which, Local local) {
        if (isForOptimizer && local.field < 0) {
            line("call void @llvm.lifetime." + which + "(ptr addrspace(5) " + local.name + ")");
        }
    }

    private String address(Local local) {
        return local.field < 0
                ? local.name + ".ascast"
                : value("getelementptr inbounds nuw " + structType() + ", ptr " + STRUCT + ".ascast, i32 0, i32 "
                        + local.field);
    }

    private String value(String instruction) {
        String name = "%c" + temporaries++;
        line(name + " = " + instruction);
        return name;
    }

    private void line(String instruction) {
        text.append("  ").append(instruction).append('\n');
    }
}
