package wavesmith.compiler.fuzz;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spells the variables of a generated text as tinygrad does: as arrays in address space 0, with typed pointers. */
final class TinygradForm {
    private TinygradForm() {}

    static String of(String module) {
        return SlotLine.rewriteFunctions(module, TinygradForm::write);
    }

    private static void write(List<String> lines, StringBuilder text) {
        Map<String, String> pointers = new HashMap<>();
        for (String line : lines) {
            String rewritten = switch (SlotLine.of(line)) {
                case SlotLine.Slot(String name, String type) -> {
                    String pointer = type.startsWith("ptr") ? "ptr " : type + "* ";
                    pointers.put(name, pointer + name + "_0");
                    yield "  %s = alloca [1 x %s]\n  %1$s_0 = getelementptr inbounds %2$s, %s%1$s, i32 0"
                            .formatted(name, type, pointer);
                }
                case SlotLine.Load(String result, String type, String slot) ->
                    "  " + result + " = load " + type + ", " + pointers.get(slot);
                case SlotLine.Store(String typed, String slot) -> "  store " + typed + ", " + pointers.get(slot);
                case null -> line;
            };
            text.append(rewritten).append('\n');
        }
    }
}
