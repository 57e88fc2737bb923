package wavesmith.compiler.report;

import java.util.List;
import java.util.Optional;
import wavesmith.isa.object.SourceLine;

/**
 * Where an instruction or a value comes from.
 *
 * @param irLine counted from 1 in {@link Report#ir}, or 0
 * @param source its source line, and then the calls that it was inlined into; empty if the IR does not say
 */
public record Provenance(int irLine, List<SourceLine> source) {
    static final Provenance UNKNOWN = new Provenance(0, List.of());

    /** The innermost line in the file of the outermost call: a line of a header says little about a kernel. */
    public Optional<SourceLine> ownLine() {
        return source.stream()
                .filter(line -> line.path().equals(source.getLast().path()))
                .findFirst();
    }
}
