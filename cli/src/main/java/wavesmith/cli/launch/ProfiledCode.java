package wavesmith.cli.launch;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.report.Report;

/**
 * The code of a launch file, with its launches that have a profile.
 *
 * @param report null if the code came as an object
 * @param launches by the name of their kernel, in the file's order
 */
public record ProfiledCode(
        String file, String target, @Nullable Report report, Map<String, List<Outcome>> launches) {}
