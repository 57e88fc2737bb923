package wavesmith.cli.launch;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.Profile;
import wavesmith.isa.file.Printable;

/** Shows a launch's profile, to people and in JSON. */
public final class ProfileReport {
    private static final int PLACES = 15;
    private static final int COLUMNS = 96;

    /** What the name of each cause stands for. */
    public static final Map<String, String> MEANINGS = Map.ofEntries(
            Map.entry("valu", "the vector ALU is at work"),
            Map.entry("matrix", "the matrix unit is at work"),
            Map.entry("issue", "only scalar, memory or control instructions issue"),
            Map.entry("dependences", "waiting for an ALU result"),
            Map.entry("memory", "waiting for global memory"),
            Map.entry("scratch", "waiting for spills or private arrays"),
            Map.entry("scalar_memory", "waiting for a scalar load"),
            Map.entry("lds", "waiting for LDS"),
            Map.entry("lds_conflicts", "waiting for LDS bank conflicts"),
            Map.entry("barriers", "waiting for other waves"),
            Map.entry("branches", "waiting after a branch"),
            Map.entry("fetch", "waiting for code"),
            Map.entry("launch", "waiting for the next workgroup"));

    private ProfileReport() {}

    static List<String> lines(Profile profile, long cycles) {
        boolean hasLines = profile.instructions().stream().anyMatch(cost -> cost.line() != null);
        Map<String, Map<String, Double>> places = new LinkedHashMap<>();
        for (Profile.Cost cost : profile.instructions()) {
            String place = cost.line() != null
                    ? cost.line()
                    : hasLines ? "(no source line)" : "0x%x  %s".formatted(cost.address(), cost.text());
            add(cost, places.computeIfAbsent(Printable.line(place), _ -> new LinkedHashMap<>()));
        }
        List<String> lines = new ArrayList<>();
        lines.add("  about %s cycles of a full compute unit, which holds %s at once (limited by %s)"
                .formatted(
                        cycles,
                        profile.workgroups() == 1 ? "1 workgroup" : profile.workgroups() + " workgroups",
                        limit(profile)));
        lines.add("  by cause (a wait that other waves hide costs nothing):");
        for (Map.Entry<String, Double> cause : descending(causes(profile))) {
            lines.add(percent(cause.getValue(), cycles)
                    + "%-13s  %s".formatted(cause.getKey(), MEANINGS.get(cause.getKey())));
        }
        lines.add(hasLines ? "  by source line:" : "  by instruction (the code has no line table):");
        lines.addAll(costliest(places, cycles));
        if (!profile.timeline().isEmpty()) {
            lines.addAll(timeline(profile.timeline()));
        }
        return lines;
    }

    private static List<String> costliest(Map<String, Map<String, Double>> places, long cycles) {
        Map<String, Double> totals = new LinkedHashMap<>();
        places.forEach((place, causes) -> causes.values().forEach(part -> totals.merge(place, part, Double::sum)));
        List<Map.Entry<String, Double>> ranked = descending(totals);
        List<Map.Entry<String, Double>> shown = ranked.stream().limit(PLACES).toList();
        int width =
                shown.stream().mapToInt(place -> place.getKey().length()).max().orElse(1);
        List<String> lines = new ArrayList<>();
        for (Map.Entry<String, Double> place : shown) {
            String causes = descending(places.getOrDefault(place.getKey(), Map.of())).stream()
                    .filter(cause -> cause.getValue() >= place.getValue() / 5)
                    .map(Map.Entry::getKey)
                    .collect(Collectors.joining(", "));
            lines.add(percent(place.getValue(), cycles) + ("%-" + width + "s  %s").formatted(place.getKey(), causes));
        }
        if (ranked.size() > PLACES) {
            double rest = ranked.stream()
                    .skip(PLACES)
                    .mapToDouble(Map.Entry::getValue)
                    .sum();
            lines.add(percent(rest, cycles) + "in " + (ranked.size() - PLACES) + " more; --html shows all");
        }
        return lines;
    }

    /** Words what keeps a compute unit from holding more workgroups. */
    public static String limit(Profile profile) {
        return switch (profile.limit()) {
            case "vgprs" -> "VGPRs";
            case "sgprs" -> "SGPRs";
            case "lds" -> "LDS";
            case "waves" -> "wave slots";
            default -> profile.limit();
        };
    }

    /** The profile as one object of JSON. */
    public static Map<String, Object> json(Profile profile) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("workgroups", profile.workgroups());
        json.put("limit", profile.limit());
        json.put("causes", json(causes(profile)));
        json.put(
                "instructions",
                profile.instructions().stream().map(ProfileReport::json).toList());
        json.put(
                "timeline", profile.timeline().stream().map(ProfileReport::json).toList());
        return json;
    }

    private static Map<String, @Nullable Object> json(Profile.Cost cost) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("address", cost.address());
        json.put("text", cost.text());
        json.put("line", cost.line());
        json.put("executed", cost.executed());
        json.put("cycles", rounded(cost.cycles()));
        json.put("causes", json(cost.causes()));
        return json;
    }

    private static Map<String, Object> json(Profile.Issued issued) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("wave", issued.wave());
        json.put("address", issued.address());
        json.put("waited", issued.waited());
        json.put("work", issued.work());
        json.put("start", issued.start());
        json.put("end", issued.end());
        return json;
    }

    private static Map<String, Double> json(Map<String, Double> causes) {
        Map<String, Double> json = new LinkedHashMap<>();
        descending(causes).forEach(cause -> json.put(cause.getKey(), rounded(cause.getValue())));
        return json;
    }

    /** Draws a row for each wave. Work is drawn over waits, so that it shows however short it is. */
    private static List<String> timeline(List<Profile.Issued> timeline) {
        long length = timeline.getLast().start() + 1;
        Map<Integer, char[]> rows = new TreeMap<>();
        Map<Integer, Integer> drawn = new HashMap<>();
        for (Profile.Issued issued : timeline) {
            char[] row =
                    rows.computeIfAbsent(issued.wave(), _ -> " ".repeat(COLUMNS).toCharArray());
            int start = Math.clamp(issued.start() * COLUMNS / length, 0, COLUMNS - 1);
            int end = Math.clamp(issued.end() * COLUMNS / length, start + 1, COLUMNS);
            Arrays.fill(row, Math.min(drawn.getOrDefault(issued.wave(), 0), start), start, symbol(issued.waited()));
            if (!issued.work().equals("issue")) {
                Arrays.fill(row, start, end, issued.work().equals("matrix") ? 'M' : 'V');
            } else if (row[start] == ' ') {
                row[start] = '.';
            }
            drawn.merge(issued.wave(), end, Math::max);
        }
        List<String> lines = new ArrayList<>();
        lines.add("  the hot loop (branch at 0x%x): one trip takes %s cycles of a SIMD, whose waves have a row each:"
                .formatted(timeline.getFirst().address(), length - 1));
        rows.values().forEach(row -> lines.add("    |" + new String(row) + "|"));
        lines.add(
                "    some work: V VALU, M matrix unit; only waiting for: m memory, l LDS, b a barrier, . anything else");
        return lines;
    }

    private static char symbol(String cause) {
        return switch (cause) {
            case "memory", "scratch", "scalar_memory" -> 'm';
            case "lds", "lds_conflicts" -> 'l';
            case "barriers" -> 'b';
            default -> '.';
        };
    }

    private static Map<String, Double> causes(Profile profile) {
        Map<String, Double> causes = new LinkedHashMap<>();
        profile.instructions().forEach(cost -> add(cost, causes));
        return causes;
    }

    private static void add(Profile.Cost cost, Map<String, Double> causes) {
        cost.causes().forEach((cause, cycles) -> causes.merge(cause, cycles, Double::sum));
    }

    private static List<Map.Entry<String, Double>> descending(Map<String, Double> cycles) {
        return cycles.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .toList();
    }

    private static String percent(double part, long cycles) {
        double percent = 100 * part / Math.max(1, cycles);
        return "%9s%%  ".formatted(percent < 0.05 ? "<0.1" : String.format(Locale.ROOT, "%.1f", percent));
    }

    private static double rounded(double cycles) {
        return Math.round(100 * cycles) / 100.0;
    }
}
