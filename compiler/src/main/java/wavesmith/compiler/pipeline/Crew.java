package wavesmith.compiler.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Shares work between the calling thread and others, with the results and the failure that one thread would give. */
record Crew(int threads) {
    <T, R> List<R> map(List<T> items, Function<T, R> work) {
        if (threads == 1 || items.size() < 2) {
            return items.stream().map(work).toList();
        }
        List<CompletableFuture<R>> results = new ArrayList<>();
        items.forEach(_ -> results.add(new CompletableFuture<>()));
        AtomicInteger next = new AtomicInteger();
        Runnable shift = () -> {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
                try {
                    results.get(i).complete(work.apply(items.get(i)));
                } catch (RuntimeException | Error failure) {
                    results.get(i).completeExceptionally(failure);
                    next.set(items.size());
                }
            }
        };
        for (int worker = 1; worker < Math.min(threads, items.size()); worker++) {
            Thread.ofPlatform().daemon().name("wavesmith-" + worker).start(shift);
        }
        shift.run();
        return results.stream().map(Crew::outcome).toList();
    }

    private static <R> R outcome(CompletableFuture<R> result) {
        try {
            return result.join();
        } catch (CompletionException wrapper) {
            if (wrapper.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapper.getCause() instanceof RuntimeException failure ? failure : wrapper;
        }
    }
}
