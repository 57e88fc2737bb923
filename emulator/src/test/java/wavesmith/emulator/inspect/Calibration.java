package wavesmith.emulator.inspect;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import wavesmith.emulator.check.Channel;
import wavesmith.emulator.dispatch.LoadedObject;
import wavesmith.emulator.execute.Step;
import wavesmith.emulator.inspect.Removal.Kind;
import wavesmith.testing.CorpusModule;

/**
 * Takes single waits and hazard cures out of LLVM's objects for the corpus, and counts those that the check misses, by the
 * {@link Reason} that it cannot object to them. One without a reason is a gap in the check.
 */
public final class Calibration {
    /** For each target, suite and kind, unless there are fewer. */
    private static final int SAMPLE = Integer.getInteger("wavesmith.sample", 60);

    private static final int MOST_MODULES = 120;

    private static final class Tally {
        int tried;
        int caught;

        @Override
        public String toString() {
            return caught + " of " + tried;
        }
    }

    private record Site(CorpusModule module, Removal removal, Map<Channel, Step> hastyCalls) {}

    private final Map<Kind, Tally> totals = new EnumMap<>(Kind.class);
    private final Map<String, Integer> reasons = new TreeMap<>();
    private int unexplained;

    private Calibration() {}

    /** The arguments are the corpus folder and one or more targets. */
    public static void main(String[] arguments) {
        Calibration calibration = new Calibration();
        for (String target : List.of(arguments).subList(1, arguments.length)) {
            Map<Kind, Tally> tallies = new EnumMap<>(Kind.class);
            for (String suite : CorpusModule.SUITES) {
                calibration.sample(CorpusModule.of(Path.of(arguments[0]), target, suite), tallies);
            }
            print(target, tallies);
        }
        print("all", calibration.totals);
        calibration.reasons.forEach((reason, count) -> System.out.printf("%6d %s%n", count, reason));
        System.out.printf("%6d without a reason%n", calibration.unexplained);
        System.exit(calibration.unexplained == 0 ? 0 : 1);
    }

    private static void print(String heading, Map<Kind, Tally> tallies) {
        List<String> cells = new ArrayList<>();
        tallies.forEach((kind, tally) -> cells.add(kind.title + " " + tally));
        System.out.println(heading + ": caught " + String.join(", ", cells));
    }

    private void sample(List<CorpusModule> modules, Map<Kind, Tally> tallies) {
        Random random = new Random(Long.getLong("wavesmith.seed", 1));
        Map<Kind, List<Site>> sites = new EnumMap<>(Kind.class);
        for (CorpusModule module : draw(modules, MOST_MODULES, random)) {
            Inspection inspection = new Inspection(new LoadedObject(module.llvmObject()));
            Map<Channel, Step> hastyCalls = inspection.hastyCalls();
            for (Kind kind : Kind.values()) {
                // A share for each module keeps the largest from crowding out the others.
                for (Removal removal :
                        draw(Removal.in(inspection, kind), Math.ceilDiv(4 * SAMPLE, modules.size()), random)) {
                    sites.computeIfAbsent(kind, _ -> new ArrayList<>()).add(new Site(module, removal, hastyCalls));
                }
            }
        }
        sites.forEach((kind, all) -> {
            for (Site site : draw(all, SAMPLE, random)) {
                boolean caught = judge(kind, site);
                for (Map<Kind, Tally> counts : List.of(tallies, totals)) {
                    Tally tally = counts.computeIfAbsent(kind, _ -> new Tally());
                    tally.tried++;
                    tally.caught += caught ? 1 : 0;
                }
            }
        });
    }

    private boolean judge(Kind kind, Site site) {
        if (site.removal.isCaught(site.hastyCalls)) {
            return true;
        }
        Reason reason = Reason.of(site.removal);
        if (reason == null) {
            unexplained++;
            System.out.println("missed in " + site.module + ", " + site.removal.context());
        } else {
            reasons.merge(kind.title + ": " + reason.text, 1, Integer::sum);
        }
        return false;
    }

    private static <T> List<T> draw(List<T> all, int most, Random random) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(most, shuffled.size()));
    }
}
