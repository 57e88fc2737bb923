package wavesmith.compiler.fuzz;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns the variables in a generated text into phis, so that the passes ahead of the compiler's own promotion see what an
 * optimizer would give them. It follows Braun et al., "Simple and Efficient Construction of Static Single Assignment Form"
 * (CC 2013), and drops the blocks that nothing reaches.
 */
final class SsaForm {
    private static final String LABEL = "label %";

    private record Phi(String name, String type, List<String> incoming) {}

    private static final class Block {
        final String label;
        final List<String> lines = new ArrayList<>();
        final List<Block> predecessors = new ArrayList<>();
        final List<Phi> phis = new ArrayList<>();
        final Map<String, String> atStart = new HashMap<>();
        final Map<String, String> atEnd = new HashMap<>();
        boolean isReached;

        Block(String label) {
            this.label = label;
        }
    }

    private final Map<String, Block> blocks = new LinkedHashMap<>();
    private final Map<String, String> types = new HashMap<>();
    private final Map<String, String> replacements = new HashMap<>();
    private final List<Runnable> openReads = new ArrayList<>();
    private Block current;

    private SsaForm() {}

    static String of(String module) {
        return SlotLine.rewriteFunctions(module, (lines, text) -> {
            SsaForm function = new SsaForm();
            lines.stream().skip(1).forEach(function::add);
            function.finish(text.append(lines.getFirst()).append('\n'));
        });
    }

    private void add(String line) {
        if (line.endsWith(":")) {
            current = new Block(line.substring(0, line.length() - 1));
            blocks.put(current.label, current);
            return;
        }
        Block block = current;
        switch (SlotLine.of(line)) {
            case SlotLine.Slot(String name, String type) -> types.put(name, type);
            case SlotLine.Store(String typed, String slot) ->
                block.atEnd.put(slot, typed.substring(types.get(slot).length() + 1));
            case SlotLine.Load(String result, String _, String slot) -> {
                if (block.atEnd.containsKey(slot)) {
                    replacements.put(result, block.atEnd.get(slot));
                } else {
                    openReads.add(() -> replacements.put(result, valueAtStart(block, slot)));
                }
            }
            case null -> block.lines.add(line);
        }
    }

    private void finish(StringBuilder text) {
        connect();
        openReads.forEach(Runnable::run);
        boolean hasChanged = true;
        while (hasChanged) {
            hasChanged = false;
            for (Block block : blocks.values()) {
                hasChanged |= block.phis.removeIf(this::replaceIfTrivial);
            }
        }
        blocks.values().stream().filter(block -> block.isReached).forEach(block -> print(block, text));
    }

    private void connect() {
        Deque<Block> work = new ArrayDeque<>(List.of(blocks.get("entry")));
        work.getFirst().isReached = true;
        while (!work.isEmpty()) {
            Block block = work.pop();
            String end = block.lines.getLast();
            for (int at = end.indexOf(LABEL); at >= 0; at = end.indexOf(LABEL, at + 1)) {
                Block successor = blocks.get(end.substring(at + LABEL.length(), endOfName(end, at + LABEL.length())));
                successor.predecessors.add(block);
                if (!successor.isReached) {
                    successor.isReached = true;
                    work.push(successor);
                }
            }
        }
    }

    private String valueAtStart(Block block, String slot) {
        if (!block.atStart.containsKey(slot)) {
            Phi phi = new Phi(slot + "." + block.label, types.get(slot), new ArrayList<>());
            block.atStart.put(slot, phi.name);
            block.phis.add(phi);
            for (Block predecessor : block.predecessors) {
                String value = predecessor.atEnd.get(slot);
                phi.incoming.add(value != null ? value : valueAtStart(predecessor, slot));
            }
        }
        return block.atStart.get(slot);
    }

    private boolean replaceIfTrivial(Phi phi) {
        String only = null;
        for (String incoming : phi.incoming) {
            String value = resolved(incoming);
            if (!value.equals(phi.name)) {
                if (only != null && !only.equals(value)) {
                    return false;
                }
                only = value;
            }
        }
        replacements.put(phi.name, only == null ? "poison" : only);
        return true;
    }

    private String resolved(String value) {
        String replacement = replacements.get(value);
        return replacement == null ? value : resolved(replacement);
    }

    private void print(Block block, StringBuilder text) {
        text.append(block.label).append(":\n");
        for (Phi phi : block.phis) {
            text.append("  ").append(phi.name).append(" = phi ").append(phi.type);
            for (int i = 0; i < phi.incoming.size(); i++) {
                text.append(i == 0 ? " [" : ", [").append(resolved(phi.incoming.get(i)));
                text.append(", %").append(block.predecessors.get(i).label).append(']');
            }
            text.append('\n');
        }
        for (String line : block.lines) {
            int done = 0;
            for (int at = line.indexOf('%'); at >= 0; at = line.indexOf('%', done)) {
                text.append(line, done, at);
                done = endOfName(line, at + 1);
                text.append(resolved(line.substring(at, done)));
            }
            text.append(line, done, line.length()).append('\n');
        }
    }

    private static int endOfName(String line, int start) {
        int end = start;
        while (end < line.length() && Character.isLetterOrDigit(line.charAt(end))) {
            end++;
        }
        return end;
    }
}
