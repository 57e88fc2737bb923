package wavesmith.emulator.execute;

import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.emulator.state.Fault;
import wavesmith.isa.Decoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.IsaException;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.LineTable;

/** The code of one code object for one wave size. Each instruction is decoded when a wave first reaches it. */
public final class DecodedCode {
    private final byte[] image;
    private final List<CodeObject.Range> code;
    private final LineTable lines;
    private final Target target;
    private final Decoder decoder;

    /** By dword. Steps are immutable, so launches on several threads may race to fill this in. */
    private final @Nullable Step[] steps;

    public DecodedCode(byte[] image, List<CodeObject.Range> code, LineTable lines, Target target) {
        this.lines = lines;
        this.image = image;
        this.code = code;
        this.target = target;
        this.decoder = new Decoder(target);

        this.steps = new Step[image.length / Integer.BYTES];
    }

    public Target target() {
        return target;
    }

    /** Returns the instruction at an address in the code object. */
    public Step at(long address) {
        if (address < 0 || address / Integer.BYTES >= steps.length || address % Integer.BYTES != 0) {
            throw notCode(address);
        }
        int index = (int) (address / Integer.BYTES);
        Step step = steps[index];
        if (step == null) {
            step = decode((int) address);
            steps[index] = step;
        }
        return step;
    }

    private synchronized Step decode(int address) {
        if (code.stream().noneMatch(range -> range.contains(address, Integer.BYTES))) {
            throw notCode(address);
        }

        try {
            Instruction instruction = decoder.decode(image, address);
            return new Step(address, lines.at(address), decoder.size(), instruction, target);
        } catch (IsaException unknown) {
            throw new Fault(
                    "reaches 0x%x, where there is no valid instruction: %s".formatted(address, unknown.getMessage()));
        }
    }

    private static Fault notCode(long address) {
        return new Fault("reaches 0x%x, which is outside the code".formatted(address));
    }
}
