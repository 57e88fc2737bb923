package wavesmith.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import wavesmith.cli.io.InputError;
import wavesmith.compiler.CompileException;
import wavesmith.isa.file.Printable;

/** Why the work on one input stopped: the text for standard error, and the exit status that it calls for. */
record Failure(String report, int status) {
    static Failure of(String file, Throwable problem, boolean stackTrace) {
        if (problem instanceof InputError || problem instanceof CompileException) {
            return new Failure(String.valueOf(problem.getMessage()), Main.BAD_INPUT);
        }
        if (problem instanceof OutOfMemoryError) {
            return new Failure(
                    Printable.line(file)
                            + ": error: out of memory\n  note: allow more, as in WAVESMITH_JAVA_OPTIONS=-Xmx16g",
                    Main.INTERNAL_FAULT);
        }
        StringWriter report = new StringWriter().append(Printable.line(file)).append(": internal error: ");
        if (stackTrace) {
            StringWriter trace = new StringWriter();
            problem.printStackTrace(new PrintWriter(trace));
            report.append(Printable.report(trace.toString().stripTrailing().replaceAll("\\R\t*", "\n  ")));
        } else {
            report.append(Printable.report(problem.toString()))
                    .append(origin(problem))
                    .append("\n  note: this is a fault in Wavesmith; please report it with the input, and with what")
                    .append(" --stack-trace prints");
        }
        return new Failure(report.toString().stripTrailing(), Main.INTERNAL_FAULT);
    }

    private static String origin(Throwable problem) {
        Throwable root = problem;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        for (StackTraceElement frame : root.getStackTrace()) {
            if (frame.getClassName().startsWith("wavesmith.")) {
                return " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
            }
        }
        return "";
    }
}
