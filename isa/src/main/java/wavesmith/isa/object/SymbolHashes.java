package wavesmith.isa.object;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.isa.object.ObjectUnit.Symbol;

/** The two hash tables, System V's and GNU's, by which a loader can find a dynamic symbol by its name. */
final class SymbolHashes {
    private static final int BLOOM_BITS_PER_SYMBOL = 12;
    private static final int BLOOM_SHIFT = 26;
    private static final int SYMBOLS_PER_BUCKET = 4;

    private final List<Symbol> ordered = new ArrayList<>();
    private final int undefinedCount;
    private final int bucketCount;

    SymbolHashes(List<Symbol> exported) {
        List<Symbol> defined = new ArrayList<>();
        for (Symbol symbol : exported) {
            (symbol.section() == null ? ordered : defined).add(symbol);
        }
        undefinedCount = ordered.size();
        bucketCount = Math.max(1, defined.size() / SYMBOLS_PER_BUCKET);
        long[] keys = new long[defined.size()];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = ((long) bucket(gnuHash(defined.get(i))) << 32) | i;
        }
        Arrays.sort(keys);
        for (long key : keys) {
            ordered.add(defined.get((int) key));
        }
    }

    /** The order that the dynamic symbol table must have: undefined symbols, then the others bucket by bucket. */
    List<Symbol> order() {
        return ordered;
    }

    Bytes gnuTable() {
        int definedCount = ordered.size() - undefinedCount;
        long[] bloom = new long[Math.max(1, 2 * Integer.highestOneBit(definedCount * BLOOM_BITS_PER_SYMBOL / 64))];
        int[] buckets = new int[bucketCount];
        int[] chains = new int[definedCount];
        for (int i = definedCount - 1; i >= 0; i--) {
            int hash = gnuHash(ordered.get(undefinedCount + i));
            bloom[(hash >>> 6) % bloom.length] |= (1L << hash) | (1L << (hash >>> BLOOM_SHIFT));
            boolean lastOfBucket = buckets[bucket(hash)] == 0;
            chains[i] = (hash & ~1) | (lastOfBucket ? 1 : 0);
            buckets[bucket(hash)] = 1 + undefinedCount + i;
        }
        Bytes table = new Bytes();
        putAll(table, bucketCount, 1 + undefinedCount, bloom.length, BLOOM_SHIFT);
        for (long word : bloom) {
            table.putLong(word);
        }
        putAll(table, buckets);
        putAll(table, chains);
        return table;
    }

    Bytes systemVTable() {
        int count = ordered.size() + 1;
        int[] buckets = new int[count];
        int[] chains = new int[count];
        for (int i = 1; i < count; i++) {
            int bucket = systemVHash(ordered.get(i - 1)) % count;
            chains[i] = buckets[bucket];
            buckets[bucket] = i;
        }
        Bytes table = new Bytes();
        putAll(table, count, count);
        putAll(table, buckets);
        putAll(table, chains);
        return table;
    }

    private int bucket(int hash) {
        return Integer.remainderUnsigned(hash, bucketCount);
    }

    private static int gnuHash(Symbol symbol) {
        int hash = 5381;
        for (byte character : symbol.name().getBytes(UTF_8)) {
            hash = 33 * hash + Byte.toUnsignedInt(character);
        }
        return hash;
    }

    private static int systemVHash(Symbol symbol) {
        int hash = 0;
        for (byte character : symbol.name().getBytes(UTF_8)) {
            hash = (hash << 4) + Byte.toUnsignedInt(character);
            hash = (hash ^ ((hash >>> 24) & 0xf0)) & 0x0fffffff;
        }
        return hash;
    }

    private static void putAll(Bytes table, int... words) {
        for (int word : words) {
            table.putInt(word);
        }
    }
}
