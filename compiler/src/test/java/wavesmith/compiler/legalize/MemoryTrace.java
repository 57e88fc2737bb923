package wavesmith.compiler.legalize;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What the assembly of a function without branches does for the memory model: its accesses with their cache bits, its cache
 * operations, and what is complete when each of them issues. An access is known by its offset.
 */
final class MemoryTrace {
    private static final Pattern OFFSET = Pattern.compile("offset:(\\d+)");
    private static final Pattern CACHE_BITS = Pattern.compile("\\b(glc|slc|dlc|sc0|sc1|nt|th:\\w+|scope:\\w+)\\b");
    private static final Pattern COUNTER =
            Pattern.compile("(vm|lgkm|vs|load|store|ds)cnt(\\(0\\)|(?=\\S* (null, )?(0x)?0$))");

    /** @param complete the earlier events, each followed by a counter that has been zero since */
    record Event(String bits, Set<String> complete) {}

    /** By name, in the order of the code. */
    final Map<String, Event> events = new LinkedHashMap<>();

    private final boolean countsStoresApart;
    private final Set<String> issued = new TreeSet<>();
    private final Set<String> complete = new TreeSet<>();

    MemoryTrace(String assembly, Map<Integer, String> namesByOffset, boolean countsStoresApart) {
        this.countsStoresApart = countsStoresApart;
        for (String line : assembly.lines()
                .map(text -> text.replaceFirst(";.*", "").strip())
                .toList()) {
            if (line.startsWith("s_wait")) {
                COUNTER.matcher(line).results().forEach(counter -> drain(counter.group(1)));
            } else if (line.matches("(global|flat|buffer|scratch|ds)_.*")) {
                Matcher offset = OFFSET.matcher(line);
                issue(offset.find() ? namesByOffset.get(Integer.valueOf(offset.group(1))) : line, line);
            }
        }
    }

    private void drain(String counter) {
        String suffix = switch (counter) {
            case "vm", "load" -> " on vmcnt";
            case "vs", "store" -> " on vscnt";
            default -> " on lgkmcnt";
        };
        issued.stream().filter(access -> access.endsWith(suffix)).forEach(complete::add);
    }

    private void issue(String name, String line) {
        String bits = CACHE_BITS.matcher(line).results().map(MatchResult::group).collect(Collectors.joining(" "));
        events.put(name, new Event(bits, Set.copyOf(complete)));
        if (line.startsWith("ds_") || line.startsWith("flat_")) {
            issued.add(name + " on lgkmcnt");
        }
        boolean returnsNothing =
                line.contains("_atomic") ? !bits.matches(".*(glc|_RETURN).*") : line.matches("\\w+_(store|wb).*");
        if (!line.startsWith("ds_") && !line.matches("buffer_(gl._inv|wbinvl1|inv).*")) {
            issued.add(name + (countsStoresApart && returnsNothing ? " on vscnt" : " on vmcnt"));
        }
    }

    List<String> order() {
        return List.copyOf(events.keySet());
    }
}
