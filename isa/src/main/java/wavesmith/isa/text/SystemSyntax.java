package wavesmith.isa.text;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Target;

/** The immediates that name hardware registers and messages on one target. */
final class SystemSyntax {
    private static final String FIRST_REGISTERS = "1 MODE 2 STATUS 3 TRAPSTS 5 GPR_ALLOC 6 LDS_ALLOC 7 IB_STS ";
    private static final String EARLY_REGISTERS = FIRST_REGISTERS + "15 SH_MEM_BASES ";
    private static final String TRAP_REGISTERS = "16 TBA_LO 17 TBA_HI 18 TMA_LO 19 TMA_HI ";
    private static final String RDNA_REGISTERS = "20 FLAT_SCR_LO 21 FLAT_SCR_HI 23 HW_ID1 24 HW_ID2 ";
    private static final String CYCLE_REGISTER = "29 SHADER_CYCLES ";
    private static final String CDNA3_REGISTERS = "20 XCC_ID 21 SQ_PERF_SNAPSHOT_DATA 22 SQ_PERF_SNAPSHOT_DATA1 "
            + "23 SQ_PERF_SNAPSHOT_PC_LO 24 SQ_PERF_SNAPSHOT_PC_HI";
    private static final String GFX11_REGISTERS = "18 PERF_SNAPSHOT_PC_LO 19 PERF_SNAPSHOT_PC_HI 27 PERF_SNAPSHOT_DATA";
    private static final String GFX12_REGISTERS =
            "1 WAVE_MODE 2 WAVE_STATUS 4 WAVE_STATE_PRIV 5 WAVE_GPR_ALLOC 6 WAVE_LDS_ALLOC 7 IB_STS 10"
                    + " PERF_SNAPSHOT_DATA 11 PERF_SNAPSHOT_PC_LO 12 PERF_SNAPSHOT_PC_HI 15 PERF_SNAPSHOT_DATA1 16"
                    + " PERF_SNAPSHOT_DATA2 17 WAVE_EXCP_FLAG_PRIV 18 WAVE_EXCP_FLAG_USER 19 WAVE_TRAP_CTRL 20"
                    + " WAVE_SCRATCH_BASE_LO 21 WAVE_SCRATCH_BASE_HI 23 WAVE_HW_ID1 24 WAVE_HW_ID2 26 WAVE_SCHED_MODE 29"
                    + " SHADER_CYCLES_LO 30 SHADER_CYCLES_HI 31 WAVE_DVGPR_ALLOC_LO 32 WAVE_DVGPR_ALLOC_HI";

    private static final String CDNA5_REGISTERS = " 28 IB_STS2 33 XNACK_STATE_PRIV 34 XNACK_MASK";
    private static final String CDNA5_MESSAGES = " 10 SAVEWAVE_HAS_TDM 136 RTN_GET_CLUSTER_BARRIER_STATE";
    private static final String HALT_MESSAGES = "5 STALL_WAVE_GEN 6 HALT_WAVES ";
    private static final String EARLY_MESSAGES = HALT_MESSAGES
            + "1 INTERRUPT 4 SAVEWAVE 7 ORDERED_PS_DONE 8 EARLY_PRIM_DEALLOC 9 GS_ALLOC_REQ 10 GET_DOORBELL ";
    private static final String LATE_MESSAGES =
            "1 INTERRUPT 2 HS_TESSFACTOR 3 DEALLOC_VGPRS 9 GS_ALLOC_REQ 128 RTN_GET_DOORBELL 129 RTN_GET_DDID 130"
                    + " RTN_GET_TMA 131 RTN_GET_REALTIME 132 RTN_SAVE_WAVE 133 RTN_GET_TBA 134 RTN_GET_TBA_TO_PC ";

    private static final List<String> INDEXED_OPERANDS = List.of("SRC0", "SRC1", "SRC2", "DST");

    private static final int HW_ID1 = 23;
    private static final int REGISTER_ID = 0x3f;
    private static final int FIRST_BIT = 0x7c0;
    private static final int LAST_BIT = 0xf800;

    private final boolean hasOldIdName;
    private final Map<Integer, String> registers;
    private final Map<Integer, String> messages;
    /** The bits of a message's number, operation and stream. From gfx11 on there is only the number. */
    private final int[] messageFields;

    SystemSyntax(Target target) {
        hasOldIdName = target.has(Feature.WAVE32) && !target.generation().atLeast(Generation.GFX11);
        registers = names(
                "HW_REG_",
                switch (target.generation()) {
                    case GFX6, GFX8 -> FIRST_REGISTERS + "4 HW_ID";
                    case GFX9 ->
                        EARLY_REGISTERS + TRAP_REGISTERS + "4 HW_ID "
                                + (target.has(Feature.SCOPE_CACHE_BITS) ? CDNA3_REGISTERS : "");
                    case GFX10 ->
                        EARLY_REGISTERS + TRAP_REGISTERS + RDNA_REGISTERS + "25 POPS_PACKER "
                                + (target.has(Feature.OVERWRITE_HAZARDS) ? "22 XNACK_MASK" : CYCLE_REGISTER);
                    case GFX11 -> EARLY_REGISTERS + RDNA_REGISTERS + CYCLE_REGISTER + GFX11_REGISTERS;
                    case GFX12 -> GFX12_REGISTERS + (target.has(Feature.CLUSTERS) ? CDNA5_REGISTERS : "");
                });
        messages = names(
                "MSG_",
                switch (target.generation()) {
                    case GFX6 -> "1 INTERRUPT";
                    case GFX8 -> "1 INTERRUPT 4 SAVEWAVE";
                    case GFX9 -> EARLY_MESSAGES;
                    case GFX10 -> EARLY_MESSAGES + "11 GET_DDID";
                    case GFX11 -> LATE_MESSAGES + HALT_MESSAGES;
                    case GFX12 ->
                        LATE_MESSAGES + "135 RTN_GET_SE_AID_ID" + (target.has(Feature.CLUSTERS) ? CDNA5_MESSAGES : "");
                });
        messageFields =
                target.generation().atLeast(Generation.GFX11) ? new int[] {0xff, 0, 0} : new int[] {0xf, 0x70, 0x300};
    }

    private static Map<Integer, String> names(String prefix, String numbersAndNames) {
        Map<Integer, String> names = new HashMap<>();
        String[] words = numbersAndNames.strip().split(" ", -1);
        for (int i = 0; i < words.length; i += 2) {
            names.put(Integer.valueOf(words[i]), prefix + words[i + 1]);
        }
        return names;
    }

    void printRegister(int value, StringBuilder out) {
        int id = value & REGISTER_ID;
        out.append("hwreg(").append(registers.getOrDefault(id, Integer.toString(id)));
        if ((value & ~REGISTER_ID) != LAST_BIT) {
            out.append(", ")
                    .append(Integer.compress(value, FIRST_BIT))
                    .append(", ")
                    .append(Integer.compress(value, LAST_BIT) + 1);
        }
        out.append(')');
    }

    /** Parses what follows {@code hwreg(}. */
    int parseRegister(Cursor in) {
        int value = hasOldIdName && in.acceptWord("HW_REG_HW_ID") ? HW_ID1 : id(in, registers, "HW_REG_", REGISTER_ID);
        if (in.accept(',')) {
            value |= Integer.expand(in.integer(0, Integer.SIZE - 1), FIRST_BIT);
            in.expect(',');
            value |= Integer.expand(in.integer(1, Integer.SIZE) - 1, LAST_BIT);
        } else {
            value |= LAST_BIT;
        }
        in.expect(')');
        return value;
    }

    void printMessage(int value, StringBuilder out) {
        if (messages.containsKey(value)) {
            out.append("sendmsg(").append(messages.get(value)).append(')');
        } else if ((value & ~(messageFields[0] | messageFields[1] | messageFields[2])) != 0) {
            out.append(value);
        } else {
            for (int i = 0; i < messageFields.length; i++) {
                out.append(i == 0 ? "sendmsg(" : ", ").append(Integer.compress(value, messageFields[i]));
            }
            out.append(')');
        }
    }

    /** Parses what follows {@code sendmsg(}. */
    int parseMessage(Cursor in) {
        int value = id(in, messages, "MSG_", messageFields[0]);
        for (int i = 1; i < messageFields.length && in.accept(','); i++) {
            value |= Integer.expand(in.integer(0, Integer.compress(-1, messageFields[i])), messageFields[i]);
        }
        in.expect(')');
        return value;
    }

    private static int id(Cursor in, Map<Integer, String> names, String prefix, int limit) {
        if (!in.startsWith(prefix)) {
            return in.integer(0, limit);
        }
        TextPosition start = in.place();
        String name = in.word();
        // gfx12 put WAVE_ into the older names, which stay valid.
        String renamed = prefix + "WAVE_" + name.substring(prefix.length());
        for (Map.Entry<Integer, String> entry : names.entrySet()) {
            if (entry.getValue().equals(name) || entry.getValue().equals(renamed)) {
                return entry.getKey();
            }
        }
        throw start.error("the target has no " + name);
    }

    static void printIndexMode(int value, StringBuilder out) {
        out.append("gpr_idx(");
        String separator = "";
        for (int i = 0; i < INDEXED_OPERANDS.size(); i++) {
            if ((value >> i & 1) != 0) {
                out.append(separator).append(INDEXED_OPERANDS.get(i));
                separator = ",";
            }
        }
        out.append(')');
    }

    /** Parses what follows {@code gpr_idx(}. */
    static int parseIndexMode(Cursor in) {
        int value = 0;
        while (!in.accept(')')) {
            if (value != 0) {
                in.expect(',');
            }
            value |= 1 << in.choice(INDEXED_OPERANDS, "SRC0, SRC1, SRC2 or DST");
        }
        return value;
    }
}
