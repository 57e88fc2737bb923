import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import jdk.vm.ci.meta.MetaAccessProvider;
import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;
import jdk.vm.ci.runtime.JVMCI;

/**
 * Runs a main class, and writes what the JVM has counted. A line has a method, the index of a bytecode, how often that ran, and
 * for a branch or a switch the share of each outcome.
 *
 * <p>The arguments are the class, the JVM's log of loaded classes, and the file to write.
 */
final class Recorder {
    private Recorder() {}

    static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        var loaded = Files.readAllLines(Path.of(arguments[1]));
        MetaAccessProvider types = JVMCI.getRuntime().getHostJVMCIBackend().getMetaAccess();
        try (PrintWriter out = new PrintWriter(Files.newBufferedWriter(Path.of(arguments[2])))) {
            for (String line : loaded) {
                String name = line.substring(0, line.indexOf(' '));
                if (!name.contains("/")) { // A hidden class cannot be found by its name.
                    Class<?> type = Class.forName(name, false, Recorder.class.getClassLoader());
                    types.lookupJavaType(type).getAllMethods(false).forEach(method -> write(method, out));
                }
            }
        }
    }

    private static void write(ResolvedJavaMethod method, PrintWriter out) {
        ProfilingInfo profile = method.getProfilingInfo();
        profile.setMature();
        String name = method.getDeclaringClass().getName()
                + method.getName()
                + method.getSignature().toMethodDescriptor();
        for (int at = 0; at < profile.getCodeSize(); at++) {
            int count = profile.getExecutionCount(at);
            if (count > 0) {
                double taken = profile.getBranchTakenProbability(at);
                double[] shares = taken >= 0 ? new double[] {taken, 1 - taken} : profile.getSwitchProbabilities(at);
                String tail = shares == null
                        ? ""
                        : Arrays.stream(shares).mapToObj(share -> " " + share).collect(Collectors.joining());
                out.println(name + " " + at + " " + count + tail);
            }
        }
    }
}
