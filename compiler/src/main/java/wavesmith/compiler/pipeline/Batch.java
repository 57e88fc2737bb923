package wavesmith.compiler.pipeline;

import java.util.ArrayList;
import java.util.List;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;

/**
 * Small functions that go through each pass together, while its code is in the processor's cache, and their own nodes still
 * fit there too. The batches do not depend on the number of threads, so neither does the error that is reported.
 */
final class Batch {
    private static final int MAX_NODES = 8000;

    final List<Function> functions;
    final List<CodeFunction> emitted = new ArrayList<>();
    final List<FinishedFunction> encoded = new ArrayList<>();

    Batch(List<Function> functions) {
        this.functions = functions;
    }

    static List<Batch> of(List<Function> functions) {
        List<Batch> batches = new ArrayList<>();
        int start = 0;
        int nodes = 0;
        for (int i = 0; i < functions.size(); i++) {
            nodes += functions.get(i).nodeCount();
            if (i + 1 == functions.size() || nodes + functions.get(i + 1).nodeCount() > MAX_NODES) {
                batches.add(new Batch(functions.subList(start, i + 1)));
                start = i + 1;
                nodes = 0;
            }
        }
        return batches;
    }
}
