package wavesmith.cli.cc;

import java.util.ArrayList;
import java.util.List;

/**
 * What the clang driver would do, as its flag {@code -###} prints it.
 *
 * @param banner the lines that name clang's version and folder
 * @param messages the driver's other lines, such as its warnings
 * @param embedder under -fgpu-rdc, the assembly that embeds the linked bundle, which the driver writes between two jobs
 */
record DriverPlan(List<Job> jobs, String banner, String messages, String embedder) {
    private static final String EMBEDDER_START = "#       HIP Object Generator";
    private static final List<String> BANNER_STARTS =
            List.of("Target: ", "Thread model: ", "InstalledDir: ", "Configuration file: ", "Build config: ");

    static DriverPlan parse(String text) {
        List<Job> jobs = new ArrayList<>();
        StringBuilder banner = new StringBuilder();
        StringBuilder messages = new StringBuilder();
        StringBuilder embedder = new StringBuilder();
        boolean isInEmbedder = false;
        for (int at = 0; at < text.length(); ) {
            if (text.startsWith(" \"", at)) {
                List<String> words = new ArrayList<>();
                at = Quoting.splitLine(text, at, words);
                jobs.add(new Job(words));
                continue;
            }
            int end = text.indexOf('\n', at);
            String line = text.substring(at, end < 0 ? text.length() : end + 1);
            at += line.length();
            if (line.startsWith(" (in-process)")) {
                continue;
            }
            isInEmbedder = line.startsWith(EMBEDDER_START)
                    || (isInEmbedder && (line.startsWith("#") || line.startsWith("  .") || line.startsWith("__hip")));
            (isInEmbedder ? embedder : isBanner(line) ? banner : messages).append(line);
        }
        return new DriverPlan(jobs, banner.toString(), messages.toString(), embedder.toString());
    }

    private static boolean isBanner(String line) {
        return line.contains("clang version ") || BANNER_STARTS.stream().anyMatch(line::startsWith);
    }
}
