package wavesmith.isa.text;

import wavesmith.isa.Immediate;
import wavesmith.isa.Target;

/** The immediate operand of a scalar instruction, in both directions. */
final class ImmediateSyntax {
    private static final int LARGEST_IN_DECIMAL = 64;

    private final Target target;
    private final SystemSyntax system;

    ImmediateSyntax(Target target) {
        this.target = target;
        system = new SystemSyntax(target);
    }

    void print(Immediate kind, int value, StringBuilder out) {
        int bits = value & 0xffff;
        switch (kind) {
            case HARDWARE_REGISTER -> system.printRegister(bits, out);
            case MESSAGE -> system.printMessage(bits, out);
            case INDEX_MODE -> SystemSyntax.printIndexMode(bits, out);
            case BRANCH, OPTIONAL -> out.append(bits);
            default -> {
                if (printFields(kind, bits, out)) {
                    return;
                }
                boolean decimal = (kind == Immediate.DECIMAL || kind == Immediate.DELAY) && bits <= LARGEST_IN_DECIMAL;
                out.append(decimal ? "" : "0x").append(Integer.toString(bits, decimal ? 10 : 16));
            }
        }
    }

    private boolean printFields(Immediate kind, int bits, StringBuilder out) {
        return switch (kind) {
            case COUNTERS -> WaitSyntax.printCounters(target, bits, out);
            case DEPENDENCIES -> WaitSyntax.printDependencies(target, bits, out);
            case DELAY -> WaitSyntax.printDelay(bits, out);
            default -> false;
        };
    }

    /** Parses any immediate but a branch target, which may be a label. */
    int parse(Immediate kind, Cursor in) {
        return switch (kind) {
            case COUNTERS -> WaitSyntax.startsCounters(in) ? WaitSyntax.parseCounters(target, in) : number(in);
            case DEPENDENCIES ->
                WaitSyntax.startsDependencies(in) ? WaitSyntax.parseDependencies(target, in) : number(in);
            case DELAY -> WaitSyntax.startsDelay(in) ? WaitSyntax.parseDelay(in) : number(in);
            case HARDWARE_REGISTER -> in.acceptCall("hwreg") ? system.parseRegister(in) : number(in);
            case MESSAGE -> in.acceptCall("sendmsg") ? system.parseMessage(in) : number(in);
            case INDEX_MODE -> in.acceptCall("gpr_idx") ? SystemSyntax.parseIndexMode(in) : number(in);
            case OPTIONAL -> in.atEnd() ? 0 : number(in);
            case SIGNED -> (short) number(in);
            default -> number(in);
        };
    }

    private static int number(Cursor in) {
        return in.integer(Short.MIN_VALUE, 0xffff) & 0xffff;
    }
}
