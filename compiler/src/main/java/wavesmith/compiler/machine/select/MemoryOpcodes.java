package wavesmith.compiler.machine.select;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AtomicOp;
import wavesmith.isa.Format;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/** Finds memory instructions by their format and size. Their names in the instruction table follow one scheme. */
final class MemoryOpcodes {
    private static final Map<Format, MemoryOpcodes> BY_FORMAT = new EnumMap<>(Format.class);

    static {
        for (Format format :
                new Format[] {Format.SMEM, Format.DS, Format.FLAT, Format.GLOBAL, Format.SCRATCH, Format.MUBUF}) {
            BY_FORMAT.put(format, new MemoryOpcodes(format));
        }
    }

    private final Format format;
    private final String prefix;
    private final @Nullable Opcode[] loads = new Opcode[65];
    private final @Nullable Opcode[] signedLoads = new Opcode[3];
    private final @Nullable Opcode highLoad;
    private final @Nullable Opcode[] stores = new Opcode[17];
    private final @Nullable Opcode[] highStores = new Opcode[3];

    private MemoryOpcodes(Format format) {
        this.format = format;
        this.prefix = format == Format.SMEM
                ? "s"
                : format == Format.MUBUF ? "buffer" : format.name().toLowerCase(Locale.ROOT);
        this.highLoad = Opcode.named(format == Format.DS ? "ds_load_u16_d16_hi" : prefix + "_load_d16_hi_b16");
        for (int bytes : new int[] {1, 2, 4, 8, 12, 16, 32, 64}) {
            int bits = 8 * bytes;
            loads[bytes] = Opcode.named(prefix + (bytes < 4 ? "_load_u" : "_load_b") + bits);
            if (bytes < stores.length) {
                stores[bytes] = Opcode.named(prefix + "_store_b" + bits);
            }
            if (bytes < 4) {
                signedLoads[bytes] = Opcode.named(prefix + "_load_i" + bits);
                highStores[bytes] = Opcode.named(
                        format == Format.DS ? "ds_store_b" + bits + "_d16_hi" : prefix + "_store_d16_hi_b" + bits);
            }
        }
    }

    static MemoryOpcodes of(Format format) {
        return Objects.requireNonNull(BY_FORMAT.get(format));
    }

    int load(int bytes, boolean isSigned) {
        return Objects.requireNonNull(isSigned && bytes < 4 ? signedLoads[bytes] : loads[bytes])
                .id();
    }

    /** The load of two bytes into the high half of a register, which keeps the low half. */
    int highLoad() {
        return Objects.requireNonNull(highLoad).id();
    }

    int store(int bytes, boolean fromHighHalf) {
        return Objects.requireNonNull(fromHighHalf ? highStores[bytes] : stores[bytes])
                .id();
    }

    /** Null if the target has no such instruction. */
    @Nullable
    Opcode atomic(Target target, AtomicOp op, int bytes, boolean returns) {
        for (String name : names(op)) {
            String[] parts = name.split(":", -1);
            String type = parts[1].length() == 1 ? parts[1] + 8 * bytes : parts[1];
            Opcode opcode = Opcode.named(
                    format == Format.DS
                            ? "ds_" + parts[0] + (returns || op == AtomicOp.XCHG ? "_rtn_" : "_") + type
                            : prefix + "_atomic_" + parts[0] + "_" + type);
            if (opcode != null && target.has(opcode)) {
                return opcode;
            }
        }
        return null;
    }

    /** The stems and types that an operation goes by in one format or generation or another. */
    private static String[] names(AtomicOp op) {
        String names = switch (op) {
            case XCHG -> "swap:b storexchg:b";
            case CMPSWAP -> "cmpswap:b cmpstore:b cmpst:b";
            case ADD -> "add:u";
            case SUB -> "sub:u";
            case AND -> "and:b";
            case OR -> "or:b";
            case XOR -> "xor:b";
            case MAX -> "max:i";
            case MIN -> "min:i";
            case UMAX -> "max:u";
            case UMIN -> "min:u";
            case UINC_WRAP -> "inc:u";
            case UDEC_WRAP -> "dec:u";
            case USUB_COND -> "cond_sub:u";
            case USUB_SAT -> "csub:u sub_clamp:u";
            case FADD -> "add:f";
            case FMAX -> "max:f";
            case FMIN -> "min:f";
            case FADD_2X16 -> "pk_add:f16";
            case FADD_2XBF16 -> "pk_add:bf16";
            case NAND, FSUB, FMAXIMUM, FMINIMUM, FMAXIMUMNUM, FMINIMUMNUM -> "";
        };
        return names.isEmpty() ? new String[0] : names.split(" ", -1);
    }
}
