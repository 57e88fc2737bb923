package wavesmith.isa.text;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Decoder;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.IsaException;
import wavesmith.isa.Target;
import wavesmith.isa.Trait;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.DescriptorText;
import wavesmith.isa.object.KernelDescriptor;
import wavesmith.isa.object.MetadataText;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.object.SymbolNames;
import wavesmith.isa.object.SymbolType;

/**
 * Lists a code object's code, kernel descriptors and metadata as assembly text. The code assembles to the same bytes
 * again; data is not listed.
 */
public final class Disassembler {
    private static final int COMMENT_COLUMN = 64;
    /** From this many equal words between functions on, padding is shown as one line. */
    private static final int SHORTEST_RUN = 4;

    private static final int KERNEL_ALIGNMENT_POWER = 8;
    private static final int CHARACTERS_PER_BYTE = 16;
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** The tools for one wave size, which decides how wide a lane mask is. */
    private record Tools(Decoder decoder, Encoder encoder, Printer printer) {}

    /** A piece of the code: an instruction, or words that are printed as numbers, perhaps with a remark. */
    private record Piece(int start, int size, @Nullable Instruction instruction, String remark, Printer printer) {
        /** Where in the code it branches to, or a negative number. */
        int destination() {
            return instruction != null && instruction.opcode.has(Trait.BRANCH)
                    ? start + size + Integer.BYTES * instruction.offset
                    : -1;
        }
    }

    private final CodeObject object;
    private final Target target;
    private final Map<Target, Tools> tools = new HashMap<>();
    private final NavigableMap<Long, List<CodeObject.Symbol>> symbols = new TreeMap<>();
    private final NavigableMap<Long, Target> kernelTargets = new TreeMap<>();
    private final String labelPrefix;
    private final StringBuilder out = new StringBuilder();

    private Disassembler(CodeObject object, Target target) {
        this.object = object;
        this.target = target;
        this.labelPrefix = SymbolNames.unusedPrefix(
                SymbolNames.TEMPORARY_PREFIX,
                object.symbols().stream().map(CodeObject.Symbol::name).toList());
        for (CodeObject.Symbol symbol : object.symbols()) {
            if (symbol.origin() == CodeObject.Origin.IMAGE && !symbol.name().isEmpty()) {
                List<CodeObject.Symbol> here = symbols.computeIfAbsent(symbol.address(), _ -> new ArrayList<>());
                if (here.stream().noneMatch(other -> other.name().equals(symbol.name()))) {
                    here.add(symbol);
                }
            }
        }
        for (CodeObject.Kernel kernel : object.kernels()) {
            boolean wave32 = kernel.descriptor().has(KernelDescriptor.Field.WAVEFRONT_SIZE32);
            kernelTargets.put(kernel.entryAddress(), target.withWave32(wave32));
        }
    }

    /**
     * The text of a code object.
     *
     * @throws ObjectFormatException if its processor is unknown
     */
    public static String disassemble(CodeObject object) {
        Target target = Target.forElfFlags(object.flags());
        if (target == null) {
            throw new ObjectFormatException(
                    "its processor, number 0x" + Integer.toHexString(object.machine()) + ", is not supported");
        }
        return new Disassembler(object, target).text();
    }

    private String text() {
        out.append("\t.amdgcn_target ").append(TargetId.quoted(target)).append('\n');
        out.append("\t.amdhsa_code_object_version ").append(object.version()).append("\n\t.text\n");
        for (CodeObject.Range range : object.codeRanges()) {
            byte[] code = object.bytes(range.address(), range.size());
            out.ensureCapacity(
                    out.length() + (int) Math.min((long) code.length * CHARACTERS_PER_BYTE, Integer.MAX_VALUE / 4));
            list(code, range.address(), cut(code, range.address()));
        }
        for (CodeObject.Kernel kernel : object.kernels()) {
            out.append("\n\t.rodata\n\t.p2align 6\n");
            String descriptor = kernel.metadata().symbol();
            String name = descriptor.endsWith(".kd")
                    ? descriptor.substring(0, descriptor.length() - ".kd".length())
                    : descriptor;
            DescriptorText.print(target, SymbolNames.quoteGlobal(name), kernel.descriptor(), out);
        }
        if (!object.metadata().entries().isEmpty()) {
            MetadataText.print(object.metadata(), out.append('\n'));
        }
        return out.toString();
    }

    /** Cuts code into pieces. No piece spans a symbol or a kernel's entry. */
    private List<Piece> cut(byte[] code, long base) {
        List<Piece> pieces = new ArrayList<>();
        for (int at = 0; at < code.length; ) {
            long address = base + at;
            long next = Math.min(keyAfter(symbols, address), keyAfter(kernelTargets, address));
            int end = (int) Math.clamp(next - base, at + 1L, code.length);
            long functionEnd = functionEnd(address);
            Tools tools = toolsAt(address);
            while (at < end) {
                Piece piece = piece(tools, code, at, end, base + at < functionEnd);
                pieces.add(piece);
                at += piece.size;
            }
        }
        return pieces;
    }

    private static long keyAfter(NavigableMap<Long, ?> map, long address) {
        return Objects.requireNonNullElse(map.higherKey(address), Long.MAX_VALUE);
    }

    private static Piece piece(Tools tools, byte[] code, int at, int end, boolean isInFunction) {
        if (end - at < Integer.BYTES || at % Integer.BYTES != 0) {
            return new Piece(at, 1, null, "", tools.printer);
        }
        int run = isInFunction ? 0 : equalWords(code, at, end);
        if (run >= SHORTEST_RUN) {
            return new Piece(at, run * Integer.BYTES, null, "", tools.printer);
        }
        try {
            Instruction instruction = tools.decoder.decode(code, at);
            int size = tools.decoder.size();
            if (at + size > end) {
                return new Piece(
                        at, Integer.BYTES, null, "a symbol stands in the middle of this instruction", tools.printer);
            }
            byte[] encoded = tools.encoder.encode(instruction);
            boolean exact = Arrays.equals(encoded, 0, encoded.length, code, at, at + size);
            return new Piece(
                    at, size, exact ? instruction : null, exact ? "" : tools.printer.print(instruction), tools.printer);
        } catch (IsaException e) {
            return new Piece(at, Integer.BYTES, null, String.valueOf(e.getMessage()), tools.printer);
        }
    }

    /** Where the last symbol up to an address ends. One without a size has no end. */
    private long functionEnd(long address) {
        Map.Entry<Long, List<CodeObject.Symbol>> last = symbols.floorEntry(address);
        return last == null
                ? Long.MAX_VALUE
                : last.getValue().stream()
                        .mapToLong(symbol -> symbol.size() == 0 ? Long.MAX_VALUE : symbol.address() + symbol.size())
                        .max()
                        .orElseThrow();
    }

    private static int equalWords(byte[] code, int at, int end) {
        int different = Arrays.mismatch(code, at, end - Integer.BYTES, code, at + Integer.BYTES, end);
        return (different < 0 ? end - at : different + Integer.BYTES) / Integer.BYTES;
    }

    /** A function that is not a kernel is taken to have the wave size of the nearest kernel. */
    private Tools toolsAt(long address) {
        Map.Entry<Long, Target> before = kernelTargets.floorEntry(address);
        Map.Entry<Long, Target> kernel = before != null ? before : kernelTargets.firstEntry();
        return tools.computeIfAbsent(
                kernel == null ? target : kernel.getValue(),
                waves -> new Tools(new Decoder(waves), new Encoder(waves), new Printer(waves)));
    }

    private void list(byte[] code, long base, List<Piece> pieces) {
        BitSet starts = new BitSet(code.length);
        BitSet labels = new BitSet(code.length);
        for (Piece piece : pieces) {
            starts.set(piece.start);
            if (piece.destination() >= 0) {
                labels.set(piece.destination());
            }
        }
        labels.and(starts);
        ByteBuffer words = ByteBuffer.wrap(code).order(ByteOrder.LITTLE_ENDIAN);
        long nextSymbol = base;
        for (Piece piece : pieces) {
            long address = base + piece.start;
            if (address == nextSymbol) {
                symbols.getOrDefault(address, List.of()).forEach(this::symbol);
                nextSymbol = keyAfter(symbols, address);
            }
            if (labels.get(piece.start)) {
                out.append(label(address)).append(":\n");
            }
            int destination = piece.destination();
            line(piece, address, words, destination >= 0 && labels.get(destination) ? label(base + destination) : null);
        }
    }

    private String label(long address) {
        return labelPrefix + Long.toHexString(address);
    }

    private void symbol(CodeObject.Symbol symbol) {
        String name = SymbolNames.quoteGlobal(symbol.name());
        out.append(symbol.global() ? "\n\t.globl " + name + "\n" : "\n");
        if (kernelTargets.containsKey(symbol.address())) {
            out.append("\t.p2align ").append(KERNEL_ALIGNMENT_POWER).append('\n');
        }
        if (symbol.type() == SymbolType.FUNCTION) {
            out.append("\t.type ")
                    .append(name)
                    .append(",@function\n\t.size ")
                    .append(name)
                    .append(", ")
                    .append(symbol.size())
                    .append('\n');
        }
        out.append(name).append(":\n");
    }

    private void line(Piece piece, long address, ByteBuffer code, @Nullable String label) {
        int start = out.append('\t').length();
        if (piece.instruction != null) {
            piece.printer.print(piece.instruction, out, label);
        } else if (piece.size == 1) {
            out.append(".byte 0x").append(HEX.toHexDigits(code.get(piece.start)));
        } else if (piece.remark.isEmpty()) {
            out.append(".fill ").append(piece.size / Integer.BYTES).append(", 4, 0x");
            out.append(HEX.toHexDigits(code.getInt(piece.start)));
        } else {
            words(piece, code, ".long 0x", ", 0x");
        }
        out.repeat(' ', Math.max(start + COMMENT_COLUMN - out.length(), 1));
        out.append("// ").append(HEX.toHexDigits((int) address)).append(':');
        if (piece.instruction != null) {
            words(piece, code, " ", " ");
        } else if (!piece.remark.isEmpty()) {
            out.append(' ').append(piece.remark);
        }
        out.append('\n');
    }

    private void words(Piece piece, ByteBuffer code, String opening, String separator) {
        for (int at = 0; at < piece.size; at += Integer.BYTES) {
            out.append(at == 0 ? opening : separator).append(HEX.toHexDigits(code.getInt(piece.start + at)));
        }
    }
}
