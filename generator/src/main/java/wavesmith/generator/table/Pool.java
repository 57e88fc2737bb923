package wavesmith.generator.table;

import java.util.LinkedHashMap;
import java.util.Map;

/** Numbers distinct strings in the order of their first use, so that rows share what they have in common. */
final class Pool {
    private final Map<String, Integer> indices = new LinkedHashMap<>();

    int indexOf(String entry) {
        return indices.computeIfAbsent(entry, _ -> indices.size());
    }

    String join(String separator) {
        return String.join(separator, indices.keySet());
    }
}
