package wavesmith.compiler.fuzz;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Tries a long run of seeds on all cores, taking the targets in turn, and saves failures, shrunk, as files. */
public final class Campaign {
    /** One of each family and generation. */
    static final List<String> TARGETS = List.of(
            "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201", "gfx1010",
            "gfx803", "gfx700", "gfx600", "gfx1250", "gfx1170");

    private static final Map<String, Contender> OPTIONS =
            Map.of("--llvm", Contender.LLVM, "--opt", Contender.WAVESMITH_AFTER_OPT);

    /** Shrinking takes hundreds of compiles, so later failures of a kind are only listed. */
    private static final int SHRUNK_OF_A_KIND = Integer.getInteger("wavesmith.shrunk", 3);

    private static final int PROGRESS_STEP = 1000;

    private final Contender contender;
    private final Path folder;
    private final List<String> targets;
    private final long start = System.nanoTime();
    private final Map<String, List<Long>> failedSeeds = new TreeMap<>();
    private final Map<String, Integer> traits = new TreeMap<>();
    private long passed;
    private long failed;
    private long unjudged;

    private Campaign(Contender contender, Path folder, List<String> targets) {
        this.contender = contender;
        this.folder = folder;
        this.targets = targets;
    }

    /** The arguments are those of {@code scripts/fuzz}. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        List<String> words = new ArrayList<>(List.of(arguments));
        Contender contender =
                OPTIONS.containsKey(words.getFirst()) ? OPTIONS.get(words.removeFirst()) : Contender.WAVESMITH;
        Path folder = Files.createDirectories(Path.of(words.removeFirst()));
        long first = Long.parseLong(words.removeFirst());
        long count = Long.parseLong(words.removeFirst());
        Campaign campaign = new Campaign(contender, folder, words.isEmpty() ? TARGETS : words);
        campaign.run(first, first + count);
        campaign.failedSeeds.forEach((kind, seeds) ->
                System.out.println(kind + ": seeds " + seeds.stream().sorted().toList()));
        System.out.println("kernels by dialect and topic: " + campaign.traits);
        campaign.printProgress();
        System.exit(campaign.passed + campaign.unjudged == count ? 0 : 1);
    }

    private void run(long first, long end) throws InterruptedException {
        AtomicLong next = new AtomicLong(first);
        Runnable work = () -> {
            for (long seed = next.getAndIncrement(); seed < end; seed = next.getAndIncrement()) {
                attempt(seed);
            }
        };
        int cores = Runtime.getRuntime().availableProcessors();
        for (Thread thread : Stream.generate(() -> Thread.ofPlatform().start(work))
                .limit(cores)
                .toList()) {
            thread.join();
        }
    }

    private void attempt(long seed) {
        String target = targets.get(Math.floorMod(seed, targets.size()));
        Trial trial = new Trial(target, seed);
        Optional<Trial.Fault> fault = trial.fault(contender);
        if (count(seed, target, fault, trial.traits())) {
            Path file = folder.resolve(target + "-" + seed + ".ll");
            try {
                System.out.println("wrote " + Files.writeString(file, trial.shrunk(fault.orElseThrow(), contender)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Returns whether the kernel is worth shrinking. */
    private synchronized boolean count(long seed, String target, Optional<Trial.Fault> fault, List<Enum<?>> used) {
        used.forEach(trait -> traits.merge(trait.name(), 1, Integer::sum));
        boolean isEarly = false;
        if (fault.isPresent() && fault.get().kind().equals(Trial.NO_VERDICT)) {
            unjudged++;
        } else if (fault.isPresent()) {
            failed++;
            List<Long> seeds = failedSeeds.computeIfAbsent(fault.get().kind(), _ -> new ArrayList<>());
            seeds.add(seed);
            isEarly = seeds.size() <= SHRUNK_OF_A_KIND;
            System.out.println(
                    "seed " + seed + " on " + target + ": " + fault.get().summary());
        } else {
            passed++;
        }
        if ((passed + failed + unjudged) % PROGRESS_STEP == 0) {
            printProgress();
        }
        return isEarly;
    }

    private void printProgress() {
        System.out.println(passed + " passed, " + failed + " failed, "
                + (unjudged > 0 ? unjudged + " without a verdict from LLVM, " : "")
                + (System.nanoTime() - start) / 1_000_000_000 + " s");
    }
}
