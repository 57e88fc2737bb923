package wavesmith.isa.text;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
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
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    /** The tools for one wave size, which decides how wide a lane mask is. */
    private record Tools(Decoder decoder, Encoder encoder, Printer printer) {}

    /** A piece of the code: an instruction, or words that are printed as numbers, perhaps with a remark. */
    private record Piece(int size, @Nullable Instruction instruction, String remark, Printer printer) {}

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

    /** Cuts code into pieces, by address. No piece spans a symbol. */
    private NavigableMap<Long, Piece> cut(byte[] code, long base) {
        NavigableMap<Long, Piece> pieces = new TreeMap<>();
        int at = 0;
        while (at < code.length) {
            Long next = symbols.higherKey(base + at);
            int end = next == null ? code.length : (int) Math.min(next - base, code.length);
            Piece piece = piece(code, at, end, base + at);
            pieces.put(base + at, piece);
            at += piece.size;
        }
        return pieces;
    }

    private Piece piece(byte[] code, int at, int end, long address) {
        Tools tools = toolsAt(address);
        if (end - at < Integer.BYTES || at % Integer.BYTES != 0) {
            return new Piece(1, null, "", tools.printer);
        }
        int run = isInFunction(address) ? 0 : equalWords(code, at, end);
        if (run >= SHORTEST_RUN) {
            return new Piece(run * Integer.BYTES, null, "", tools.printer);
        }
        try {
            Instruction instruction = tools.decoder.decode(code, at);
            int size = tools.decoder.size();
            if (at + size > end) {
                return new Piece(
                        Integer.BYTES, null, "a symbol stands in the middle of this instruction", tools.printer);
            }
            boolean exact = Arrays.equals(tools.encoder.encode(instruction), Arrays.copyOfRange(code, at, at + size));
            return new Piece(
                    size, exact ? instruction : null, exact ? "" : tools.printer.print(instruction), tools.printer);
        } catch (IsaException e) {
            return new Piece(Integer.BYTES, null, String.valueOf(e.getMessage()), tools.printer);
        }
    }

    private boolean isInFunction(long address) {
        Map.Entry<Long, List<CodeObject.Symbol>> last = symbols.floorEntry(address);
        return last == null
                || last.getValue().stream()
                        .anyMatch(symbol -> symbol.size() == 0 || address < symbol.address() + symbol.size());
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

    private void list(byte[] code, long base, NavigableMap<Long, Piece> pieces) {
        Map<Long, String> labels = new HashMap<>();
        pieces.forEach((address, piece) -> {
            long destination = destination(address, piece);
            if (pieces.containsKey(destination)) {
                labels.put(destination, labelPrefix + Long.toHexString(destination));
            }
        });
        ByteBuffer words = ByteBuffer.wrap(code).order(ByteOrder.LITTLE_ENDIAN);
        pieces.forEach((address, piece) -> {
            symbols.getOrDefault(address, List.of()).forEach(this::symbol);
            if (labels.containsKey(address)) {
                out.append(labels.get(address)).append(":\n");
            }
            line(piece, address, words.position((int) (address - base)), labels.get(destination(address, piece)));
        });
    }

    private static long destination(long address, Piece piece) {
        Instruction branch = piece.instruction;
        return branch != null && branch.opcode.has(Trait.BRANCH)
                ? address + piece.size + (long) Integer.BYTES * branch.offset
                : -1;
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
        List<String> words = new ArrayList<>();
        boolean isRun = piece.instruction == null && piece.remark.isEmpty();
        for (int i = 0; i < (isRun ? Math.min(piece.size / Integer.BYTES, 1) : piece.size / Integer.BYTES); i++) {
            words.add(HEX.toHexDigits(code.getInt()));
        }
        int start = out.append('\t').length();
        if (piece.instruction != null) {
            piece.printer.print(piece.instruction, out, label);
        } else if (words.isEmpty()) {
            out.append(".byte 0x").append(HEX.toHexDigits(code.get()));
        } else {
            out.append(isRun ? ".fill " + piece.size / Integer.BYTES + ", 4, 0x" : ".long 0x")
                    .append(String.join(", 0x", words));
        }
        out.repeat(' ', Math.max(start + COMMENT_COLUMN - out.length(), 1))
                .append("// ")
                .append(HEX.toHexDigits((int) address))
                .append(':');
        out.append(
                        piece.instruction != null
                                ? " " + String.join(" ", words)
                                : piece.remark.isEmpty() ? "" : " " + piece.remark)
                .append('\n');
    }
}
