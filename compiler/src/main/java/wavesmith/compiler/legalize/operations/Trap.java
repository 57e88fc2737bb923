package wavesmith.compiler.legalize.operations;

import static wavesmith.isa.Opcodes.S_MOV_B64;
import static wavesmith.isa.Opcodes.S_SENDMSG;
import static wavesmith.isa.Opcodes.S_SENDMSG_RTN_B32;
import static wavesmith.isa.Opcodes.S_SETHALT;
import static wavesmith.isa.Opcodes.S_TRAP;

import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Node;
import wavesmith.isa.Feature;
import wavesmith.isa.Operand;

/** Stops the wave, and has its queue report an error. */
public final class Trap {
    private static final int TRAP = 2;
    private static final int HALT_FATALLY = 5;

    // Messages.
    private static final int INTERRUPT = 1;
    private static final int GET_DOORBELL = 0x80;
    private static final int DOORBELL_MASK = 0x3ff;
    private static final int WAVE_ABORT = 1 << 10;

    private Trap() {}

    public static Node raise(SizedBuilder code) {
        if (code.target().has(Feature.QUEUE_FACTS_IN_MEMORY)) {
            // The handler finds the queue in s[0:1]. That is a part of the stack's resource, which the wave needs no
            // more.
            Node move = code.effect(S_MOV_B64, 0, QueueFacts.queue(code));
            move.setBank(Bank.SCALAR);
            move.setRegister(Operand.sgpr(0, 2));
        }
        code.effect(S_TRAP, TRAP);
        if (code.target().has(Feature.PRIVILEGED_TRAP_BUG)) {
            // The wave may get here, and then does what the trap handler would have: it tells its queue, and stops.
            Node doorbell = code.and(code.effect(S_SENDMSG_RTN_B32, GET_DOORBELL), DOORBELL_MASK);
            code.effect(S_SENDMSG, INTERRUPT, code.or(doorbell, WAVE_ABORT));
            code.effect(S_SETHALT, HALT_FATALLY);
        }
        return code.none();
    }
}
