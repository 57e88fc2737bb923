package wavesmith.cli.launch;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import wavesmith.emulator.Finding;

/** The warnings of one launch file for a terminal. A large kernel can meet one erratum in thousands of places. */
public final class ErrataSummary {
    private ErrataSummary() {}

    /** Returns a line for the first place of each erratum, and a line that counts its other places. */
    public static List<String> of(String file, List<Outcome> outcomes) {
        Map<String, TreeMap<Long, Finding>> places = new LinkedHashMap<>();
        for (Outcome outcome : outcomes) {
            for (Finding warning : outcome.warnings()) {
                places.computeIfAbsent(warning.erratum().orElseThrow(), _ -> new TreeMap<>())
                        .putIfAbsent(warning.address(), warning);
            }
        }
        List<String> lines = new ArrayList<>();
        for (TreeMap<Long, Finding> alike : places.values()) {
            lines.add(file + ": warning: " + alike.firstEntry().getValue());
            int others = alike.size() - 1;
            if (others > 0) {
                lines.add("  note: likewise in %d more %s; --json or 'wavesmith check' lists them"
                        .formatted(others, others == 1 ? "place" : "places"));
            }
        }
        return lines;
    }
}
