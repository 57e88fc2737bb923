package com.oracle.svm.hosted;

/** Replaces a class of the builder that loads a library from inside GraalVM's JDK, for two figures in its log. */
public final class ProgressReporterCHelper {
    public static int getTerminalWindowColumnsClamped() {
        return 120;
    }

    public static long getPeakRSS() {
        return -1;
    }
}
