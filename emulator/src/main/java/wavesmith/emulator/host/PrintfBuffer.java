package wavesmith.emulator.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import wavesmith.emulator.state.Fault;
import wavesmith.emulator.state.GlobalMemory;

/**
 * The buffer in which OpenCL's {@code printf} leaves a record for each call: the number of its format, then its arguments.
 * The formats stand in the metadata, as "amdhsa.printf" in LLVM's AMDGPUUsage describes.
 */
public final class PrintfBuffer {
    /** The least that OpenCL promises. */
    private static final int BYTES = 1 << 20;

    /** The bytes used so far, and the room after the header. */
    private static final int HEADER_BYTES = 8;

    private static final Pattern ENTRY = Pattern.compile("(\\d{1,9}):(\\d{1,4}):(.*)", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(72|[abfnrv])");
    private static final Pattern CONVERSION =
            Pattern.compile("%%|%([-+ #0-9.]*)(?:v(\\d{1,2}))?(hh|hl|h|l)?([a-zA-Z])");

    private record Format(List<Integer> sizes, String text) {}

    private final ByteBuffer buffer = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final Map<Integer, Format> formats = new HashMap<>();
    private final long address;

    public PrintfBuffer(GlobalMemory memory, List<String> entries) {
        this.address = memory.allocate("the printf buffer", buffer.array(), true);
        buffer.putInt(Integer.BYTES, BYTES - HEADER_BYTES);
        entries.forEach(this::declare);
    }

    public long address() {
        return address;
    }

    private void declare(String entry) {
        Matcher head = ENTRY.matcher(entry);
        int count = head.matches() ? Integer.parseInt(head.group(2)) : -1;
        List<String> fields = count < 0 ? List.of() : List.of(head.group(3).split(":", count + 1));
        if (count < 0
                || fields.size() <= count
                || !fields.stream().limit(count).allMatch(size -> size.matches("\\d{1,6}"))) {
            throw new Fault("the metadata has a malformed printf format: " + entry);
        }
        String text = ESCAPE.matcher(fields.getLast())
                .replaceAll(escape -> String.valueOf(":\u0007\b\f\n\r\u000b"
                        .charAt("7abfnrv".indexOf(escape.group(1).charAt(0)))));
        formats.put(
                Integer.valueOf(head.group(1)),
                new Format(fields.stream().limit(count).map(Integer::valueOf).toList(), text));
    }

    /** Passes on the text of each call, in the order in which the calls took their room. */
    public void print(Consumer<String> output) {
        ByteBuffer records = buffer.slice(HEADER_BYTES, Math.clamp(buffer.getInt(0), 0, BYTES - HEADER_BYTES));
        while (records.hasRemaining()) {
            Format format = formats.get(take(records, Integer.BYTES).getInt());
            if (format == null) {
                throw new Fault("a call of printf names a format that the metadata does not have");
            }
            output.accept(new Call(format, records).text());
        }
    }

    private static ByteBuffer take(ByteBuffer records, int size) {
        if (records.remaining() < size) {
            throw new Fault("a call of printf has fewer arguments than its format asks for");
        }
        ByteBuffer part = records.slice(records.position(), size).order(ByteOrder.LITTLE_ENDIAN);
        records.position(records.position() + size);
        return part;
    }

    /** Rewrites one record as a {@link PrintfMessage}, with a conversion of its own for each element of a vector. */
    private static final class Call {
        private final Format format;
        private final ArrayDeque<ByteBuffer> arguments = new ArrayDeque<>();
        private final ByteArrayOutputStream words = new ByteArrayOutputStream();

        Call(Format format, ByteBuffer records) {
            this.format = format;
            format.sizes.forEach(size -> arguments.add(take(records, size)));
        }

        String text() {
            String scalar = CONVERSION.matcher(format.text).replaceAll(this::expand);
            ByteArrayOutputStream message = new ByteArrayOutputStream();
            message.writeBytes(new byte[Long.BYTES]);
            message.writeBytes(padded(scalar));
            message.writeBytes(words.toByteArray());
            return PrintfMessage.format(message.toByteArray());
        }

        private String expand(MatchResult conversion) {
            String kind = conversion.group(4);
            if (kind == null || arguments.isEmpty()) {
                return conversion.group();
            }
            ByteBuffer argument = arguments.remove();
            int count = conversion.group(2) == null ? 1 : Math.max(1, Integer.parseInt(conversion.group(2)));
            if (kind.equals("s")) {
                words.writeBytes(padded(UTF_8.decode(argument).toString().split("\0", 2)[0]));
            } else {
                // A vector of three takes the room of four.
                int size = argument.remaining() / (count == 3 ? 4 : count);
                for (int i = 0; i < count; i++) {
                    long word = number(take(argument, size), "aAeEfFgG".contains(kind));
                    words.writeBytes(ByteBuffer.allocate(Long.BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(word)
                            .array());
                }
            }
            String length = conversion.group(3) == null || conversion.group(3).equals("hl") ? "" : conversion.group(3);
            return String.join(",", Collections.nCopies(count, "%" + conversion.group(1) + length + kind));
        }

        private static long number(ByteBuffer element, boolean isFloat) {
            return switch (element.remaining()) {
                case Long.BYTES -> element.getLong();
                case Integer.BYTES -> isFloat ? Double.doubleToRawLongBits(element.getFloat()) : element.getInt();
                case Short.BYTES ->
                    isFloat ? Double.doubleToRawLongBits(Float.float16ToFloat(element.getShort())) : element.getShort();
                default -> throw new Fault("an argument of printf does not have the size that its format asks for");
            };
        }

        private static byte[] padded(String text) {
            byte[] bytes = text.getBytes(UTF_8);
            return Arrays.copyOf(bytes, (bytes.length / Long.BYTES + 1) * Long.BYTES);
        }
    }
}
