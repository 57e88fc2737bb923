package wavesmith.cli.cc;

import static java.nio.charset.StandardCharsets.UTF_8;

import wavesmith.cli.io.Console;

/** How a job ended, and what it printed. */
record JobResult(int status, byte[] out, byte[] err) {
    static final JobResult DONE = of(0, "");

    static JobResult of(int status, String err) {
        return new JobResult(status, new byte[0], err.getBytes(UTF_8));
    }

    boolean failed() {
        return status != 0;
    }

    /** Returns the status. */
    int print(Console console) {
        if (out.length > 0) {
            console.write(Console.STANDARD_STREAM, out);
        }
        console.err().writeBytes(err);
        console.err().flush();
        return status;
    }
}
