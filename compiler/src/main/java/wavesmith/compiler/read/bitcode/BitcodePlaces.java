package wavesmith.compiler.read.bitcode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.SourceMap;
import wavesmith.compiler.ir.SourcePlace;
import wavesmith.isa.object.SourceLine;

/**
 * Reads the debug locations of bitcode. They cannot wait, since a function's metadata is dropped at its end. Malformed
 * debug information gives no place, and is no error. An operand is one more than the number of its node, or 0 for none.
 */
final class BitcodePlaces implements SourceMap.Places {
    private static final int LOCATION = 7;
    private static final int FILE = 16;
    private static final int SUBPROGRAM = 21;
    private static final int LEXICAL_BLOCK = 22;
    private static final int LEXICAL_BLOCK_FILE = 23;

    private final BitcodeMetadata metadata;
    private final SourceMap map = new SourceMap(this);
    private final List<@Nullable SourcePlace> places = new ArrayList<>();
    private final Map<BitRecord, String> paths = new HashMap<>();
    private final Map<BitRecord, @Nullable SourcePlace> calls = new HashMap<>();

    BitcodePlaces(BitcodeMetadata metadata) {
        this.metadata = metadata;
    }

    @Override
    public @Nullable SourcePlace get(int key) {
        return places.get(key);
    }

    /** A record without operands repeats the one before. */
    @Nullable
    SourcePlace noteInstruction(Function function, int location, BitRecord record) {
        if (record.hasMore()) {
            SourcePlace caller = call(record.at(3), SourcePlace.DEEPEST_INLINING - 1);
            places.add(SourcePlace.of(path(record.at(2)), record.at(0), record.at(1), caller));
        }
        if (places.isEmpty()) {
            return null;
        }
        noteLatest(function, location);
        return places.getLast();
    }

    void noteFunction(Function function, long operand) {
        BitRecord subprogram = metadata.debugRecord(operand);
        if (subprogram != null && subprogram.code() == SUBPROGRAM) {
            long scopeLine = subprogram.at(7);
            places.add(SourcePlace.of(path(operand), scopeLine > 0 ? scopeLine : subprogram.at(5), 0, null));
            noteLatest(function, function.location());
        }
    }

    private void noteLatest(Function function, int location) {
        map.add(location, places.size() - 1);
        function.setSourceMap(map);
    }

    private @Nullable SourcePlace call(long operand, int depth) {
        BitRecord call = metadata.debugRecord(operand);
        if (call == null || call.code() != LOCATION || depth == 0) {
            return null;
        }
        if (!calls.containsKey(call)) {
            // A location always has a scope, so this operand alone is the plain number.
            calls.put(call, SourcePlace.of(path(call.at(3) + 1), call.at(1), call.at(2), call(call.at(4), depth - 1)));
        }
        return calls.get(call);
    }

    /** The path of the file that a scope lies in, or an empty string. */
    private String path(long scopeOperand) {
        BitRecord scope = metadata.debugRecord(scopeOperand);
        BitRecord file = scope == null
                ? null
                : switch (scope.code()) {
                    case SUBPROGRAM -> metadata.debugRecord(scope.at(4));
                    case LEXICAL_BLOCK, LEXICAL_BLOCK_FILE -> metadata.debugRecord(scope.at(2));
                    default -> null;
                };
        if (file == null || file.code() != FILE) {
            return "";
        }
        String path = paths.get(file);
        if (path == null) {
            path = SourceLine.join(metadata.string(file.at(2)), metadata.string(file.at(1)));
            paths.put(file, path);
        }
        return path;
    }
}
