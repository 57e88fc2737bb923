package wavesmith.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import wavesmith.cli.hip.HipDevice;
import wavesmith.cli.hip.HipException;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;

/** The options that say where launches run. */
final class DeviceChoice {
    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    @Option(
            names = "--hip-library",
            paramLabel = "FILE",
            description = "The libamdhip64.so to use, in place of the one that is installed.")
    private @Nullable String library;

    private boolean isGpu;

    @Option(
            names = "--device",
            paramLabel = "DEVICE",
            description = "emulator (the default), or hip: a real GPU, for which IR is then compiled.")
    void setDevice(String name) {
        if (!name.equals("emulator") && !name.equals("hip")) {
            throw new ParameterException(command.commandLine(), "--device is emulator or hip, not '" + name + "'");
        }
        isGpu = name.equals("hip");
    }

    boolean isGpu() {
        return isGpu;
    }

    /** The GPU, or null for the emulator. */
    @Nullable
    HipDevice open(Console console) {
        if (!isGpu) {
            if (library != null) {
                throw new ParameterException(command.commandLine(), "--hip-library needs --device hip");
            }
            return null;
        }
        try {
            return library == null ? HipDevice.open(System.getenv()) : HipDevice.open(console.path(library));
        } catch (HipException e) {
            throw new InputError("wavesmith", e.reason());
        }
    }
}
