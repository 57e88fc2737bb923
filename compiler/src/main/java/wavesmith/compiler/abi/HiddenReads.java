package wavesmith.compiler.abi;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.analysis.CallGraph;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;

/**
 * Finds the hidden arguments that each function may read, itself or in what it calls, as a bit for each word of 64 bits.
 * A runtime sets up every service that a kernel lists: host calls take a thread and PCIe atomics, and the heap megabytes.
 * Only IR that LLVM's optimizer has seen says in its attributes which are unused.
 */
public final class HiddenReads {
    private static final int ALL = -1;
    private static final String POINTER = "amdgcn.implicitarg.ptr";

    private HiddenReads() {}

    public static void run(Program program) {
        CallGraph calls = new CallGraph(program);
        List<Function> readers = new ArrayList<>();
        for (Function function : program.functions()) {
            boolean isUnknown = calls.callsPointer(function) || mayBeAnothers(function, program);
            int words = isUnknown ? ALL : ownReads(function);
            if (words != 0) {
                function.resources().addHiddenReads(words);
                readers.add(function);
            }
        }
        readers.removeIf(Function::isKernel);
        for (int word = 1; word != 0 && !readers.isEmpty(); word <<= 1) {
            passToCallers(word, readers, calls);
        }
    }

    private static boolean mayBeAnothers(Function function, Program program) {
        if (!function.isDefined()) {
            return function.intrinsic().isEmpty();
        }
        return program.isRelocatable()
                && !function.isKernel()
                && !function.linkage().isLocal()
                && function.linkage() != Symbol.Linkage.EXTERNAL;
    }

    private static void passToCallers(int word, List<Function> readers, CallGraph calls) {
        List<Function> ofWord = new ArrayList<>(readers);
        ofWord.removeIf(function -> (function.resources().hiddenReads() & word) == 0);
        calls.withCallers(ofWord).forEach(caller -> caller.resources().addHiddenReads(word));
    }

    /** All, unless each use of the pointer is a load or a constant step towards one. */
    private static int ownReads(Function function) {
        int otherUses = 0;
        for (Node call : function.find(Op.INTRINSIC)) {
            // The hidden arguments follow the kernel's own, so their pointer reaches them too.
            if (call.intrinsic().equals("amdgcn.kernarg.segment.ptr") && call.uses() > 0) {
                return ALL;
            }
            otherUses += call.intrinsic().equals(POINTER) ? call.uses() : 0;
        }
        int words = 0;
        for (Block block : otherUses == 0 ? List.<Block>of() : function.blocks()) {
            for (Node node = block.first(); node != null; node = node.next()) {
                if (node.is(Op.LOAD) || node.is(Op.PTRADD) || node.is(Op.ADDRSPACECAST)) {
                    Place place = Place.of(node.is(Op.LOAD) ? node.arg(0) : node);
                    if (place.base().intrinsic().equals(POINTER)) {
                        otherUses += node.is(Op.LOAD) ? -1 : node.uses() - 1;
                        words |= node.is(Op.LOAD)
                                ? wordsAt(place.offset(), node.type().size())
                                : 0;
                    }
                }
            }
        }
        return otherUses == 0 ? words : ALL;
    }

    /** The bits for some bytes of the hidden arguments. */
    public static int wordsAt(long offset, long bytes) {
        int words = 0;
        for (long at = Math.max(offset, 0) / Long.BYTES; at < Integer.SIZE && at * Long.BYTES < offset + bytes; at++) {
            words |= 1 << at;
        }
        return words;
    }
}
