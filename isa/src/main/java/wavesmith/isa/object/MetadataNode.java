package wavesmith.isa.object;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A value in a code object's metadata. The tree keeps every key, known or not, so that it can be written back. */
public sealed interface MetadataNode {
    record Text(String value) implements MetadataNode {}

    record Whole(long value) implements MetadataNode {}

    record Flag(boolean value) implements MetadataNode {}

    record Sequence(List<MetadataNode> items) implements MetadataNode {
        public static Sequence of(int... numbers) {
            List<MetadataNode> items = new ArrayList<>(numbers.length);
            for (int number : numbers) {
                items.add(new Whole(Integer.toUnsignedLong(number)));
            }
            return new Sequence(items);
        }
    }

    /** Values by key, in the keys' order. The typed getters throw {@link ObjectFormatException} on another type. */
    record Mapping(SortedMap<String, MetadataNode> entries) implements MetadataNode {
        public Mapping() {
            this(new TreeMap<>());
        }

        public void put(String key, MetadataNode value) {
            entries.put(key, value);
        }

        public void put(String key, String value) {
            put(key, new Text(value));
        }

        public void put(String key, long value) {
            put(key, new Whole(value));
        }

        public void put(String key, boolean value) {
            put(key, new Flag(value));
        }

        public boolean has(String key) {
            return entries.containsKey(key);
        }

        public String text(String key) {
            return as(Text.class, key, entries.get(key), "a string").value;
        }

        public @Nullable String optionalText(String key) {
            return has(key) ? text(key) : null;
        }

        /** A size, count or offset. */
        public int count(String key) {
            return count(key, entries.get(key));
        }

        public int count(String key, int absent) {
            return has(key) ? count(key) : absent;
        }

        private static int count(String key, @Nullable MetadataNode node) {
            long value = as(Whole.class, key, node, "a number").value;
            if (value < 0 || value > Integer.MAX_VALUE) {
                throw new ObjectFormatException("metadata: '" + key + "' is out of range: " + value);
            }
            return (int) value;
        }

        /** False if absent. Producers write some flags as numbers. */
        public boolean flag(String key) {
            if (entries.get(key) instanceof Whole(long value)) {
                return value != 0;
            }
            return has(key) && as(Flag.class, key, entries.get(key), "true or false").value;
        }

        /** Empty if absent. */
        public List<Integer> counts(String key) {
            return items(key).stream().map(item -> count(key, item)).toList();
        }

        /** Empty if absent. */
        public List<Mapping> mappings(String key) {
            return items(key).stream()
                    .map(item -> as(Mapping.class, key, item, "a list of maps"))
                    .toList();
        }

        private List<MetadataNode> items(String key) {
            return has(key) ? as(Sequence.class, key, entries.get(key), "a list").items : List.of();
        }

        private static <T> T as(Class<T> type, String key, @Nullable MetadataNode node, String expected) {
            if (node == null || !type.isInstance(node)) {
                throw new ObjectFormatException(
                        "metadata: '" + key + (node == null ? "' is missing" : "' must be " + expected));
            }
            return type.cast(node);
        }
    }
}
