package wavesmith.isa.file;

/**
 * How much of the heap the data of one input may take. A few bytes of a file can claim a gigabyte, and working on data
 * takes several copies, so it is better to refuse at the claim than to run out of memory later.
 */
public final class HeapShare {
    /** The note that goes with a refusal. */
    public static final String ADVICE = "give Java a larger heap, as in WAVESMITH_JAVA_OPTIONS=-Xmx16g";

    private HeapShare() {}

    public static long bytes() {
        return Runtime.getRuntime().maxMemory() / 4;
    }

    /** The end of an error's cause. */
    public static String exceeded() {
        return "more than the " + (bytes() >> 20) + " MiB that there is room for";
    }

    /** The end of an error's cause, and the note under it. */
    public static String report() {
        return exceeded() + "\n  note: " + ADVICE;
    }
}
