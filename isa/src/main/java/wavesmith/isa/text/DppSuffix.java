package wavesmith.isa.text;

import java.util.List;
import wavesmith.isa.DppControl;
import wavesmith.isa.Feature;
import wavesmith.isa.Instruction;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Target;

/** The control of a DPP16 instruction, such as {@code row_shr:1}. */
record DppSuffix(Target target) implements Suffix {
    /** A control whose amounts from {@code lowest} to {@code highest} have consecutive codes; one without an amount has -1. */
    private record Control(String name, int firstCode, int lowest, int highest) {}

    private static final List<Control> CONTROLS = List.of(
            new Control("row_shl", DppControl.ROW_SHIFT_LEFT + 1, 1, 15),
            new Control("row_shr", DppControl.ROW_SHIFT_RIGHT + 1, 1, 15),
            new Control("row_ror", DppControl.ROW_ROTATE_RIGHT + 1, 1, 15),
            new Control("wave_shl", DppControl.WAVE_SHIFT_LEFT_1, 1, 1),
            new Control("wave_rol", DppControl.WAVE_ROTATE_LEFT_1, 1, 1),
            new Control("wave_shr", DppControl.WAVE_SHIFT_RIGHT_1, 1, 1),
            new Control("wave_ror", DppControl.WAVE_ROTATE_RIGHT_1, 1, 1),
            new Control("row_mirror", DppControl.ROW_MIRROR, -1, -1),
            new Control("row_half_mirror", DppControl.ROW_HALF_MIRROR, -1, -1),
            new Control("row_bcast", DppControl.ROW_BROADCAST_15, 15, 15),
            new Control("row_bcast", DppControl.ROW_BROADCAST_31, 31, 31),
            new Control("row_share", DppControl.ROW_SHARE, 0, 15),
            new Control("row_xmask", DppControl.ROW_XOR_MASK, 0, 15));

    private static final String QUAD = "quad_perm";

    /** Whether a word is the name of a control. */
    static boolean isControl(String word) {
        return word.equals(QUAD) || word.startsWith("wave_") || (word.startsWith("row_") && !word.equals("row_mask"));
    }

    @Override
    public void print(Instruction instruction, StringBuilder out) {
        int code = Modifiers.get(instruction.modifiers, Modifiers.DPP_CONTROL);
        if (code < DppControl.ROW_SHIFT_LEFT) {
            Elements.print(code, 4, 2, out.append(' ').append(QUAD).append(':'));
        }
        for (Control control : CONTROLS) {
            int amount = code - control.firstCode + control.lowest;
            if (amount >= control.lowest && amount <= control.highest) {
                out.append(' ').append(name(control)).append(amount < 0 ? "" : ":" + amount);
            }
        }
    }

    @Override
    public boolean parse(Cursor in, Instruction instruction) {
        if (!isControl(in.peekWord())) {
            return false;
        }
        int code = Suffix.acceptKey(in, QUAD) ? (int) Elements.parse(in, 4, 2) : parseNamed(in);
        instruction.modifiers = Modifiers.with(instruction.modifiers, Modifiers.DPP_CONTROL, code);
        return true;
    }

    private int parseNamed(Cursor in) {
        TextPosition start = in.place();
        String word = in.word();
        int amount = in.accept(':') ? in.integer(0, Integer.MAX_VALUE) : -1;
        for (Control control : CONTROLS) {
            if (name(control).equals(word) && amount >= control.lowest && amount <= control.highest) {
                return control.firstCode + amount - control.lowest;
            }
        }
        throw start.error("the target does not have this DPP control");
    }

    private String name(Control control) {
        return control.firstCode == DppControl.ROW_SHARE && target.has(Feature.DPP_ROW_NEW_BROADCAST)
                ? "row_newbcast"
                : control.name;
    }
}
