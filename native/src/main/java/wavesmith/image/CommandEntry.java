package wavesmith.image;

import org.graalvm.nativeimage.IsolateThread;
import org.graalvm.nativeimage.VMRuntime;
import org.graalvm.nativeimage.c.function.CEntryPoint;
import org.graalvm.nativeimage.c.type.CCharPointerPointer;
import org.graalvm.nativeimage.c.type.CTypeConversion;
import wavesmith.cli.Main;

/** The command as {@code command.c} calls it. */
final class CommandEntry {
    private CommandEntry() {}

    /** Runs a command line, which does not hold the program's name, and returns its exit status. */
    @CEntryPoint(name = "wavesmith_java_command")
    static int run(IsolateThread thread, int count, CCharPointerPointer words) {
        VMRuntime.initialize();
        String[] arguments = new String[count];
        for (int i = 0; i < count; i++) {
            arguments[i] = CTypeConversion.utf8ToJavaString(words.read(i));
        }
        return Main.runProcess(arguments);
    }

    /** Runs the shutdown hooks, which remove temporary files and end child processes. */
    @CEntryPoint(name = "wavesmith_java_shut_down")
    static void shutDown(IsolateThread thread) {
        VMRuntime.shutdown();
    }
}
