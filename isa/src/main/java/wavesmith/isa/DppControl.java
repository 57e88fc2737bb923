package wavesmith.isa;

/** Values of {@link Modifiers#DPP_CONTROL}. Where a control takes an amount or a lane, add it to the constant. */
public final class DppControl {
    public static final int ROW_SHIFT_LEFT = 0x100;
    public static final int ROW_SHIFT_RIGHT = 0x110;
    public static final int ROW_ROTATE_RIGHT = 0x120;
    public static final int WAVE_SHIFT_LEFT_1 = 0x130;
    public static final int WAVE_ROTATE_LEFT_1 = 0x134;
    public static final int WAVE_SHIFT_RIGHT_1 = 0x138;
    public static final int WAVE_ROTATE_RIGHT_1 = 0x13c;
    public static final int ROW_MIRROR = 0x140;
    public static final int ROW_HALF_MIRROR = 0x141;
    public static final int ROW_BROADCAST_15 = 0x142;
    public static final int ROW_BROADCAST_31 = 0x143;
    /** CDNA calls this row_newbcast. */
    public static final int ROW_SHARE = 0x150;

    public static final int ROW_XOR_MASK = 0x160;

    private DppControl() {}

    /** Each lane of a group of four reads the lane given for it. */
    public static int quadPermute(int lane0, int lane1, int lane2, int lane3) {
        return lane0 | lane1 << 2 | lane2 << 4 | lane3 << 6;
    }

    public static boolean exists(Target target, int control) {
        return switch (control & ~15) {
            case ROW_SHIFT_LEFT, ROW_SHIFT_RIGHT, ROW_ROTATE_RIGHT -> (control & 15) != 0;
            case WAVE_SHIFT_LEFT_1 -> (control & 3) == 0 && target.has(Feature.DPP_WAVE_SHIFTS);
            case ROW_MIRROR ->
                control <= ROW_HALF_MIRROR || (control <= ROW_BROADCAST_31 && target.has(Feature.DPP_WAVE_SHIFTS));
            case ROW_SHARE -> target.has(Feature.DPP_ROW_SHARE) || target.has(Feature.DPP_ROW_NEW_BROADCAST);
            case ROW_XOR_MASK -> target.has(Feature.DPP_ROW_SHARE);
            default -> control >= 0 && control < ROW_SHIFT_LEFT;
        };
    }
}
