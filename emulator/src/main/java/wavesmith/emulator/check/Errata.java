package wavesmith.emulator.check;

import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import wavesmith.emulator.execute.Step;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;

/** The errata of a target, and the places where some code has met them. Unlike a fault, an erratum stops nothing. */
public final class Errata {
    /** An erratum at one instruction. */
    public record Occurrence(Erratum erratum, Step step, String reason) {}

    private record Key(long address, Erratum erratum) {}

    /** What is worked out once for a target. */
    private record Profile(Set<Erratum> errata, List<Target> processors) {}

    private static final Map<Target, Profile> PROFILES = new ConcurrentHashMap<>();

    private final Target target;
    private final Profile profile;
    private final Map<Key, Occurrence> found = new HashMap<>();

    public Errata(Target target) {
        this.target = target;
        this.profile = PROFILES.computeIfAbsent(target, Errata::profile);
    }

    private static Profile profile(Target target) {
        List<Target> family = Family.of(target);
        Set<Erratum> errata = EnumSet.allOf(Erratum.class);
        errata.removeIf(erratum -> family.stream().noneMatch(erratum::affects));
        Set<List<Feature>> designs = new HashSet<>();
        return new Profile(
                errata,
                family.stream()
                        .filter(member -> designs.add(Arrays.stream(Feature.values())
                                .filter(member::has)
                                .toList()))
                        .toList());
    }

    Target target() {
        return target;
    }

    /** Returns one processor of each design that the code may run on, oldest first. */
    List<Target> processors() {
        return profile.processors;
    }

    boolean has(Erratum erratum) {
        return profile.errata.contains(erratum);
    }

    /** Notes that an instruction meets an erratum, if the target has it. The details fill in its wording. */
    void report(Erratum erratum, Step step, Object... details) {
        if (has(erratum)) {
            add(new Occurrence(erratum, step, erratum.describe(details)));
        }
    }

    /** Several paths may give one place different reasons. Which is kept must not depend on the order of threads. */
    private synchronized void add(Occurrence occurrence) {
        found.merge(
                new Key(occurrence.step.address, occurrence.erratum),
                occurrence,
                (old, next) -> old.reason.compareTo(next.reason) <= 0 ? old : next);
    }

    /** Returns each erratum once for each place, by ascending address. */
    public synchronized List<Occurrence> found() {
        return found.values().stream()
                .sorted(Comparator.comparingLong((Occurrence occurrence) -> occurrence.step.address)
                        .thenComparing(Occurrence::erratum))
                .toList();
    }

    /** Goes back to what {@link #found} returned earlier. */
    public synchronized void restore(List<Occurrence> earlier) {
        found.clear();
        earlier.forEach(this::add);
    }
}
