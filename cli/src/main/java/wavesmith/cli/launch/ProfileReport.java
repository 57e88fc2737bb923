package wavesmith.cli.launch;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import wavesmith.emulator.Profile;

/** Shows a launch's profile, to people and in JSON. */
final class ProfileReport {
    private static final int PLACES = 15;
    private static final int COLUMNS = 96;

    private ProfileReport() {}

    static List<String> lines(Profile profile, long cycles) {
        Map<String, Map<String, Double>> places = new LinkedHashMap<>();
        for (Profile.Cost cost : profile.instructions()) {
            String place = cost.line() != null ? cost.line() : "%x  %s".formatted(cost.address(), cost.text());
            add(cost, places.computeIfAbsent(place.replaceAll("\\p{Cc}", "?"), _ -> new LinkedHashMap<>()));
        }
        List<String> lines = new ArrayList<>();
        lines.add("  about %s cycles of a compute unit; workgroups at once: %s, limited by %s"
                .formatted(cycles, profile.workgroups(), profile.limit()));
        lines.add("  by cause:");
        descending(causes(profile)).forEach(cause -> lines.add(percent(cause.getValue(), cycles) + cause.getKey()));
        lines.add("  by place:");
        Map<String, Double> totals = new LinkedHashMap<>();
        places.forEach((place, causes) -> causes.values().forEach(part -> totals.merge(place, part, Double::sum)));
        descending(totals).stream().limit(PLACES).forEach(place -> {
            String causes = descending(places.getOrDefault(place.getKey(), Map.of())).stream()
                    .filter(cause -> cause.getValue() >= place.getValue() / 5)
                    .map(Map.Entry::getKey)
                    .collect(Collectors.joining(", "));
            lines.add(percent(place.getValue(), cycles) + "%-56s  %s".formatted(place.getKey(), causes));
        });
        if (!profile.timeline().isEmpty()) {
            lines.addAll(timeline(profile.timeline()));
        }
        return lines;
    }

    static void write(Profile profile, JsonWriter json) throws IOException {
        json.beginObject()
                .name("workgroups")
                .value(profile.workgroups())
                .name("limit")
                .value(profile.limit());
        write(causes(profile), json);
        json.name("instructions").beginArray();
        for (Profile.Cost cost : profile.instructions()) {
            json.beginObject()
                    .name("address")
                    .value(cost.address())
                    .name("text")
                    .value(cost.text());
            json.name("line").value(cost.line()).name("executed").value(cost.executed());
            json.name("cycles").value(rounded(cost.cycles()));
            write(cost.causes(), json);
            json.endObject();
        }
        json.endArray().name("timeline").beginArray();
        for (Profile.Issued issued : profile.timeline()) {
            json.beginObject().name("wave").value(issued.wave()).name("address").value(issued.address());
            json.name("waited").value(issued.waited()).name("work").value(issued.work());
            json.name("start")
                    .value(issued.start())
                    .name("end")
                    .value(issued.end())
                    .endObject();
        }
        json.endArray().endObject();
    }

    private static void write(Map<String, Double> causes, JsonWriter json) throws IOException {
        json.name("causes").beginObject();
        for (Map.Entry<String, Double> cause : descending(causes)) {
            json.name(cause.getKey()).value(rounded(cause.getValue()));
        }
        json.endObject();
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
        lines.add("  one trip through the loop that ends at %x, %s cycles, for each wave of a SIMD:"
                .formatted(timeline.getFirst().address(), length - 1));
        rows.values().forEach(row -> lines.add("    |" + new String(row) + "|"));
        lines.add("    V VALU, M matrix unit; waiting for: m memory, l LDS, b a barrier, . anything else");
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
        return String.format(Locale.ROOT, "%9.1f%%  ", 100 * part / cycles);
    }

    private static double rounded(double cycles) {
        return Math.round(100 * cycles) / 100.0;
    }
}
