package wavesmith.compiler.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Tries a long run of seeds, taking the targets in turn, and saves each failure, shrunk, as a file. */
public final class Campaign {
    private static final int MOST_FAILURES = 12;

    private Campaign() {}

    /** The arguments are a folder, the first seed, the number of seeds, and one or more targets. */
    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[0]));
        long first = Long.parseLong(arguments[1]);
        long end = first + Long.parseLong(arguments[2]);
        int failures = 0;
        long seed = first;
        for (; seed < end && failures < MOST_FAILURES; seed++) {
            String target = arguments[3 + (int) (seed % (arguments.length - 3))];
            Trial trial = new Trial(target, seed);
            Optional<String> failure = trial.failure(trial.wavesmith());
            if (failure.isPresent()) {
                Path file = Files.writeString(folder.resolve(target + "-" + seed + ".ll"), failure.get());
                System.out.println(file + failure.get().lines().findFirst().orElse(""));
                failures++;
            }
        }
        System.out.println((seed - first - failures) + " passed, " + failures + " failed");
        System.exit(failures == 0 ? 0 : 1);
    }
}
