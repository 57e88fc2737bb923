package wavesmith.compiler.legalize;

import java.util.HashMap;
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
 * operations, and what is complete when each of them issues. An access is known by its offset, which may have been added to its address.
 */
final class MemoryTrace {
    private static final Pattern OFFSET = Pattern.compile("offset:(\\d+)");
    private static final Pattern SUM =
            Pattern.compile("v_add_(?:co_)?[iu]32\\S* v(\\d+), \\S+, (?:v\\d+, )?(\\d+)(, v\\d+)?");
    private static final Pattern ADDRESS = Pattern.compile(
            "(?:(?:ds_\\w*(?:read|rtn)|buffer_)\\w* v\\d+, v|ds_\\w+ v|flat_\\w+ (?:v\\d+, )?v\\[)(\\d+)");
    private static final Pattern CACHE_BITS = Pattern.compile("\\b(glc|slc|dlc|sc0|sc1|nt|th:\\w+|scope:\\w+)\\b");
    private static final Pattern COUNTER =
            Pattern.compile("(vm|lgkm|vs|load|store|ds)cnt(\\(0\\)|(?=\\S* (null, )?(0x)?0$))");

    /** @param complete the earlier events, each followed by a counter that has been zero since */
    record Event(String bits, Set<String> complete) {}

    /** By name, in the order of the code. */
    final Map<String, Event> events = new LinkedHashMap<>();

    private final boolean countsStoresApart;
    private final Map<String, Integer> addendsByVgpr = new HashMap<>();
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
                issue(namesByOffset.getOrDefault(offset(line), line), line);
            } else {
                SUM.matcher(line)
                        .results()
                        .forEach(sum -> addendsByVgpr.put(sum.group(1), Integer.valueOf(sum.group(2))));
            }
        }
    }

    private int offset(String access) {
        Matcher offset = OFFSET.matcher(access);
        if (offset.find()) {
            return Integer.parseInt(offset.group(1));
        }
        Matcher address = ADDRESS.matcher(access);
        return address.lookingAt() ? addendsByVgpr.getOrDefault(address.group(1), 0) : 0;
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
