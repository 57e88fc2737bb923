package wavesmith.compiler.report;

/**
 * An instruction or a label of the final code. The counts are of the values that were live there before any was spilled.
 *
 * @param address in bytes from the start of the function; negative for a label
 */
public record CodeLine(
        String text, int address, Provenance provenance, int loopDepth, int vgprs, int agprs, int sgprs) {
    public boolean isLabel() {
        return address < 0;
    }

    public int live(RegisterKind kind) {
        return switch (kind) {
            case VGPR -> vgprs;
            case AGPR -> agprs;
            case SGPR -> sgprs;
        };
    }
}
