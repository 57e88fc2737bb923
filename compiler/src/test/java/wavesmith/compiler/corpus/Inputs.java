package wavesmith.compiler.corpus;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.emulator.Argument;
import wavesmith.emulator.ChannelType;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;

/** A launch with generated arguments, which can be run any number of times. */
final class Inputs {
    /** A buffer, which is an image if it has a size as one. */
    @SuppressWarnings("ArrayRecordComponent") // Nothing compares or prints these.
    record Buffer(int position, int[] words, boolean holdsFloats, int... imageSize) {}

    private final Launch launch;
    private final List<Argument> arguments = new ArrayList<>();
    private final List<Buffer> buffers = new ArrayList<>();

    Inputs(Launch launch) {
        this.launch = launch;
    }

    void add(Argument value) {
        arguments.add(value);
    }

    void addBuffer(int[] words, boolean holdsFloats, int... imageSize) {
        buffers.add(new Buffer(arguments.size(), words, holdsFloats, imageSize));
        arguments.add(Argument.nullPointer());
    }

    List<Buffer> buffers() {
        return buffers;
    }

    /** Returns what the kernel leaves in each buffer. */
    List<int[]> run(Emulator emulator) {
        List<Argument> bound = new ArrayList<>(arguments);
        List<int[]> contents = new ArrayList<>();
        for (Buffer buffer : buffers) {
            contents.add(buffer.words.clone());
            Argument memory = Argument.buffer(contents.getLast());
            bound.set(
                    buffer.position,
                    buffer.imageSize.length == 0 ? memory : memory.asImage(ChannelType.FLOAT, 4, buffer.imageSize));
        }
        emulator.run(launch.arguments(bound));
        return contents;
    }

    boolean isChangedIn(List<int[]> contents) {
        for (int i = 0; i < contents.size(); i++) {
            if (!Arrays.equals(contents.get(i), buffers.get(i).words)) {
                return true;
            }
        }
        return false;
    }
}
