package wavesmith.emulator.host;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;

/**
 * The host's end of ROCm's hostcall buffer, through which HIP's {@code printf} and {@code assert} speak. A wave
 * takes a packet from one stack, fills in eight words for each lane, pushes it on another, and sleeps until it is answered.
 */
public final class Hostcalls {
    private static final int PRINTF_SERVICE = 2;

    // The buffer's own fields; it is followed by the doorbell signal, the packets' headers, and their payloads.
    private static final int FREE_STACK = 24;
    private static final int READY_STACK = 32;
    private static final int INDEX_MASK = 40;
    private static final int DOORBELL = 64;
    private static final int HEADERS = 128;

    // A header's fields, after the link to the next packet.
    private static final int ACTIVE_LANES = 8;
    private static final int SERVICE = 16;
    private static final int CONTROL = 20;
    private static final int HEADER_BYTES = 24;

    /** More than a workgroup has waves. Number zero stands for the end of a stack. */
    private static final int PACKETS = 64;

    private static final int PAYLOADS = HEADERS + PACKETS * HEADER_BYTES;
    private static final int SLOT_BYTES = 8 * Long.BYTES;
    private static final int PAYLOAD_BYTES = 64 * SLOT_BYTES;

    // A slot's first word says which part of which message the others are.
    private static final int BEGINS = 1;
    private static final int ENDS = 2;
    private static final int LENGTH_SHIFT = 5;
    private static final int ID_SHIFT = 8;

    private final ByteBuffer buffer =
            ByteBuffer.allocate(PAYLOADS + PACKETS * PAYLOAD_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final long address;
    private final Consumer<String> output;
    private final Map<Long, ByteArrayOutputStream> messages = new HashMap<>();
    private long nextId;

    public Hostcalls(GlobalMemory memory, Consumer<String> output) {
        this.output = output;
        this.address = memory.allocate("the hostcall buffer", buffer.array(), true);
        buffer.putLong(address + HEADERS).putLong(address + PAYLOADS).putLong(address + DOORBELL);
        buffer.putLong(FREE_STACK, PACKETS - 1).putLong(INDEX_MASK, PACKETS - 1);
        for (int packet = 1; packet < PACKETS; packet++) {
            buffer.putLong(HEADERS + packet * HEADER_BYTES, packet - 1);
        }
    }

    public long address() {
        return address;
    }

    /** Answers the packets that are ready. */
    public void serve() {
        long link = buffer.getLong(READY_STACK);
        buffer.putLong(READY_STACK, 0);
        for (int left = PACKETS; link != 0 && left > 0; left--) {
            int packet = (int) link & (PACKETS - 1);
            int header = HEADERS + packet * HEADER_BYTES;
            if (buffer.getInt(header + SERVICE) != PRINTF_SERVICE) {
                throw new Fault("the kernel asks the host for service %d, but the emulator offers only printf"
                        .formatted(buffer.getInt(header + SERVICE)));
            }
            for (long lanes = buffer.getLong(header + ACTIVE_LANES); lanes != 0; lanes &= lanes - 1) {
                receive(PAYLOADS + packet * PAYLOAD_BYTES + Long.numberOfTrailingZeros(lanes) * SLOT_BYTES);
            }
            buffer.putInt(header + CONTROL, 0);
            link = buffer.getLong(header);
        }
    }

    private void receive(int slot) {
        long descriptor = buffer.getLong(slot);
        long id = (descriptor & BEGINS) != 0 ? nextId++ : descriptor >>> ID_SHIFT;
        ByteArrayOutputStream message = messages.computeIfAbsent(id, _ -> new ByteArrayOutputStream());
        message.write(buffer.array(), slot + Long.BYTES, Long.BYTES * (int) (descriptor >> LENGTH_SHIFT & 7));
        if ((descriptor & ENDS) == 0) {
            buffer.putLong(slot, id << ID_SHIFT);
            return;
        }
        messages.remove(id);
        String text = PrintfMessage.format(message.toByteArray());
        output.accept(text);
        buffer.putLong(slot, text.getBytes(StandardCharsets.UTF_8).length);
    }
}
