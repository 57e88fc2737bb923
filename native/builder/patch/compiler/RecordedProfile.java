package jdk.graal.compiler.nodes.spi;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import jdk.vm.ci.meta.DeoptimizationReason;
import jdk.vm.ci.meta.JavaMethodProfile;
import jdk.vm.ci.meta.JavaTypeProfile;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.meta.TriState;

/** What the recorder saw of one method. It only weighs paths: none is taken to be impossible. */
public final class RecordedProfile implements ProfilingInfo {
    /** The share of a branch's weight that is spread evenly, since real inputs take paths that the recording did not. */
    private static final double DOUBT = 0.01;

    private static final Map<String, RecordedProfile> ALL = read(Path.of(System.getProperty("builder.profile")));

    private record Site(int count, double[] shares) {}

    private final Map<Integer, Site> sites = new HashMap<>();

    private static Map<String, RecordedProfile> read(Path file) {
        Map<String, RecordedProfile> profiles = new HashMap<>();
        try {
            for (String line : Files.readAllLines(file)) {
                String[] words = line.split(" ");
                double[] shares = Arrays.stream(words, 3, words.length)
                        .mapToDouble(share -> Double.parseDouble(share) * (1 - DOUBT) + DOUBT / (words.length - 3))
                        .toArray();
                profiles.computeIfAbsent(words[0], _ -> new RecordedProfile())
                        .sites
                        .put(Integer.valueOf(words[1]), new Site(Integer.parseInt(words[2]), shares));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return profiles;
    }

    /** Null for a method that did not run, or has neither branch nor call. */
    public static RecordedProfile of(ResolvedJavaMethod method) {
        return ALL.get(method.getDeclaringClass().getName()
                + method.getName()
                + method.getSignature().toMethodDescriptor());
    }

    public static long totalWork() {
        return ALL.values().stream().mapToLong(RecordedProfile::work).sum();
    }

    /** How many branches and calls the method executed. */
    public long work() {
        return sites.values().stream().mapToLong(Site::count).sum();
    }

    @Override
    public int getExecutionCount(int at) {
        return sites.containsKey(at) ? sites.get(at).count() : 0;
    }

    @Override
    public double getBranchTakenProbability(int at) {
        double[] shares = getSwitchProbabilities(at);
        return shares == null ? -1 : shares[0];
    }

    @Override
    public double[] getSwitchProbabilities(int at) {
        Site site = sites.get(at);
        return site == null || site.shares().length == 0 ? null : site.shares().clone();
    }

    @Override
    public boolean isMature() {
        return true;
    }

    // Nothing else is recorded.

    @Override
    public void setMature() {}

    @Override
    public int getCodeSize() {
        return 0;
    }

    @Override
    public JavaTypeProfile getTypeProfile(int at) {
        return null;
    }

    @Override
    public JavaMethodProfile getMethodProfile(int at) {
        return null;
    }

    @Override
    public TriState getExceptionSeen(int at) {
        return TriState.UNKNOWN;
    }

    @Override
    public TriState getNullSeen(int at) {
        return TriState.UNKNOWN;
    }

    @Override
    public int getDeoptimizationCount(DeoptimizationReason reason) {
        return 0;
    }

    @Override
    public boolean setCompilerIRSize(Class<?> kind, int size) {
        return false;
    }

    @Override
    public int getCompilerIRSize(Class<?> kind) {
        return -1;
    }
}
