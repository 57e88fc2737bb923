package wavesmith.compiler.opt;

import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;

/** Tells a later sweep which nodes might now match a rule that they did not match before. A wrong guess costs no more than that. */
final class Changes {
    /** How far from its root a pattern looks. */
    private static final int REACH = 2;

    /** What each node's arguments were when it was last seen. Nodes made since the start have no entry. */
    private final int[] fingerprints;

    /** For how many more steps towards its users a change at or below a node matters. */
    private final byte[] reach;

    Changes(Function function) {
        fingerprints = new int[function.nodeCount()];
        reach = new byte[function.nodeCount()];
    }

    /** Whether the node is new, or it or something close below it has changed since this was last asked. */
    boolean affect(Node node) {
        if (node.id() >= fingerprints.length) {
            return true;
        }
        int fingerprint = 1;
        int inherited = 0;
        for (int i = 0; i < node.argCount(); i++) {
            Node argument = node.arg(i);
            if (argument.isPlaced()) {
                fingerprint += (2 * argument.id() + (argument.uses() == 1 ? 1 : 0)) * (2 * argument.id() + 31);
                inherited = Math.max(inherited, argument.id() < reach.length ? reach[argument.id()] : REACH);
            }
        }
        boolean isSame = fingerprints[node.id()] == fingerprint;
        fingerprints[node.id()] = fingerprint;
        reach[node.id()] = (byte) (isSame ? Math.max(0, inherited - 1) : REACH);
        return !isSame || inherited > 0;
    }
}
