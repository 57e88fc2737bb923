package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.legalize.operations.MemoryModel;
import wavesmith.compiler.legalize.operations.Pointers;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Trap;
import wavesmith.compiler.machine.schedule.Directives;
import wavesmith.compiler.object.code.Accesses;
import wavesmith.isa.Feature;
import wavesmith.isa.Generation;
import wavesmith.isa.Operand;
import wavesmith.isa.Target;

/** The amdgcn intrinsics that ask about the launch, synchronize waves, or reach the hardware's own state. */
final class SystemIntrinsics {
    private static final long WHOLE_WORKGROUP = -1;

    private static final int DEBUG_TRAP = 3;

    private static final int GET_REAL_TIME = 0x83;

    private static final int WAVE_ID = Operand.sgpr(Operand.TTMP0 + 8, 1);
    private static final int SHADER_CYCLES = 29;
    private static final int SHADER_CYCLES_HIGH = 30;

    private final SizedBuilder code;
    private final Pointers pointers;
    private final MemoryModel model;

    SystemIntrinsics(SizedBuilder code, Pointers pointers, MemoryModel model) {
        this.code = code;
        this.pointers = pointers;
        this.model = model;
    }

    /** How s_getreg and s_setreg name the low bits of a hardware register. */
    static int hardwareField(int register, int bits) {
        return register | (bits - 1) << 11;
    }

    boolean lower(IntrinsicCall call) {
        Input input = inputOf(call.name());
        if (input == null) {
            return lowerOrdering(call) || lowerHardware(call);
        }
        call.expect(input.type().dwords() == 1 ? "w:" : "d:");
        boolean isAbsent = input == Input.KERNARG_POINTER && !code.function().isKernel();
        call.give(isAbsent ? code.i64(0) : code.input(input));
        return true;
    }

    private static @Nullable Input inputOf(String name) {
        return switch (name) {
            case "amdgcn.workitem.id.x" -> Input.WORKITEM_ID_X;
            case "amdgcn.workitem.id.y" -> Input.WORKITEM_ID_Y;
            case "amdgcn.workitem.id.z" -> Input.WORKITEM_ID_Z;
            case "amdgcn.workgroup.id.x" -> Input.WORKGROUP_ID_X;
            case "amdgcn.workgroup.id.y" -> Input.WORKGROUP_ID_Y;
            case "amdgcn.workgroup.id.z" -> Input.WORKGROUP_ID_Z;
            case "amdgcn.dispatch.ptr" -> Input.DISPATCH_POINTER;
            case "amdgcn.queue.ptr" -> Input.QUEUE_POINTER;
            case "amdgcn.kernarg.segment.ptr" -> Input.KERNARG_POINTER;
            case "amdgcn.implicitarg.ptr" -> Input.IMPLICIT_ARGUMENT_POINTER;
            case "amdgcn.dispatch.id" -> Input.DISPATCH_ID;
            case "amdgcn.lds.kernel.id" -> Input.LDS_KERNEL_ID;
            default -> null;
        };
    }

    private boolean lowerOrdering(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.s.barrier" -> barrier(call);
            case "amdgcn.wave.barrier" -> order(call, ":", 0);
            case "amdgcn.sched.barrier" -> {
                call.expect(":#");
                model.waitFor(Directives.barrier(call.immediate(0)));
            }
            case "amdgcn.sched.group.barrier" -> {
                call.expect(":###");
                model.waitFor(Directives.group(call.immediate(0), call.immediate(1), call.immediate(2)));
            }
            case "amdgcn.iglp.opt" -> call.expect(":#");
            case "amdgcn.unreachable" -> call.expect(":");
            case "amdgcn.s.prefetch.data" -> call.expect(":pw");
            case "amdgcn.s.buffer.prefetch.data" -> call.expect(":q#w");
            case "amdgcn.s.barrier.signal" -> {
                call.expect(":#");
                code.effect(call.require(S_BARRIER_SIGNAL), 0, code.i32(call.immediate(0)))
                        .addFlags(Flags.CONVERGENT);
            }
            case "amdgcn.s.barrier.wait" -> withImmediate(call, S_BARRIER_WAIT);
            case "amdgcn.s.waitcnt" -> withImmediate(call, S_WAITCNT);
            case "amdgcn.s.wait.loadcnt" -> withImmediate(call, S_WAIT_LOADCNT);
            case "amdgcn.s.wait.storecnt" -> withImmediate(call, S_WAIT_STORECNT);
            case "amdgcn.s.wait.samplecnt" -> withImmediate(call, S_WAIT_SAMPLECNT);
            case "amdgcn.s.wait.expcnt" -> withImmediate(call, S_WAIT_EXPCNT);
            case "amdgcn.s.wait.asynccnt" -> withImmediate(call, S_WAIT_ASYNCCNT);
            case "amdgcn.s.wait.tensorcnt" -> withImmediate(call, S_WAIT_TENSORCNT);
            case "amdgcn.s.wait.dscnt" -> withImmediate(call, S_WAIT_DSCNT);
            case "amdgcn.s.wait.kmcnt" -> withImmediate(call, S_WAIT_KMCNT);
            case "amdgcn.s.dcache.inv" -> bare(call, ":", S_DCACHE_INV);
            case "amdgcn.s.dcache.inv.vol" -> bare(call, ":", S_DCACHE_INV_VOL);
            case "amdgcn.s.dcache.wb" -> bare(call, ":", S_DCACHE_WB);
            case "amdgcn.s.dcache.wb.vol" -> bare(call, ":", S_DCACHE_WB_VOL);
            case "amdgcn.buffer.wbinvl1" -> bare(call, ":", BUFFER_WBINVL1);
            case "amdgcn.buffer.wbinvl1.sc" -> bare(call, ":", BUFFER_WBINVL1_SC);
            case "amdgcn.buffer.wbinvl1.vol" -> bare(call, ":", BUFFER_WBINVL1_VOL);
            default -> {
                return false;
            }
        }
        return true;
    }

    private void order(IntrinsicCall call, String shape, int accesses) {
        call.expect(shape);
        model.waitFor(accesses);
    }

    private void barrier(IntrinsicCall call) {
        call.expect(":");
        Target target = code.target();
        if (code.function().attributes().maxWorkgroupSize() <= target.waveSize()) {
            model.waitFor(0);
        } else if (code.has(S_BARRIER)) {
            // Later processors can replay a faulting access while its wave stands at a barrier.
            if (!target.has(Feature.BARRIER_LEAVES_COUNTERS)) {
                model.waitFor(Accesses.ALL);
            }
            code.effect(S_BARRIER, 0).addFlags(Flags.CONVERGENT);
        } else {
            code.effect(S_BARRIER_SIGNAL, 0, code.i32(WHOLE_WORKGROUP)).addFlags(Flags.CONVERGENT);
            code.effect(S_BARRIER_WAIT, WHOLE_WORKGROUP & 0xffff).addFlags(Flags.CONVERGENT);
        }
    }

    private boolean lowerHardware(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.wavefrontsize" -> {
                call.expect("w:");
                call.give(code.i32(code.target().waveSize()));
            }
            case "amdgcn.wave.id" -> {
                call.expect("w:");
                if (!code.target().has(Feature.ARCHITECTED_SGPRS)) {
                    throw call.absent();
                }
                call.give(code.op(
                        Op.UBFE32,
                        code.machine(S_MOV_B32, code.function().register(WAVE_ID)),
                        code.i32(25),
                        code.i32(5)));
            }
            case "amdgcn.is.shared", "amdgcn.is.private" -> {
                call.expect("b:d");
                call.give(pointers.isIn(
                        call.argument(0), call.name().endsWith("shared") ? AddressSpace.LDS : AddressSpace.PRIVATE));
            }
            case "amdgcn.addrspacecast.nonnull" -> {
                call.expect("p:p");
                call.give(pointers.cast(
                        call.argument(0),
                        call.type(0).addressSpace(),
                        call.type().addressSpace(),
                        false));
            }
            case "amdgcn.endpgm" -> bare(call, ":", S_ENDPGM);
            case "amdgcn.s.nop" -> withImmediate(call, S_NOP);
            case "amdgcn.s.sleep" -> withImmediate(call, S_SLEEP);
            case "amdgcn.s.setprio" -> withImmediate(call, S_SETPRIO);
            case "amdgcn.s.setprio.inc.wg" -> withImmediate(call, S_SETPRIO_INC_WG);
            case "amdgcn.s.monitor.sleep" -> withImmediate(call, S_MONITOR_SLEEP);
            case "amdgcn.s.sethalt" -> withImmediate(call, S_SETHALT);
            case "amdgcn.s.incperflevel" -> withImmediate(call, S_INCPERFLEVEL);
            case "amdgcn.s.decperflevel" -> withImmediate(call, S_DECPERFLEVEL);
            case "amdgcn.s.ttracedata.imm" -> withImmediate(call, S_TTRACEDATA_IMM);
            case "amdgcn.s.sleep.var" -> bare(call, ":w", S_SLEEP_VAR);
            case "amdgcn.s.ttracedata" -> bare(call, ":w", S_TTRACEDATA);
            case "amdgcn.s.getpc" -> bare(call, "d:", S_GETPC_B64);
            case "amdgcn.s.memtime" -> bare(call, "d:", S_MEMTIME);
            case "amdgcn.s.memrealtime" -> bare(call, "d:", S_MEMREALTIME);
            case "amdgcn.s.sendmsg" -> withImmediate(call, ":#w", S_SENDMSG);
            case "amdgcn.s.sendmsghalt" -> withImmediate(call, ":#w", S_SENDMSGHALT);
            case "amdgcn.s.setreg" -> withImmediate(call, ":#w", S_SETREG_B32);
            case "amdgcn.s.getreg" -> withImmediate(call, "w:#", S_GETREG_B32);
            case "amdgcn.s.sendmsg.rtn" -> {
                boolean isWide = call.type().bits() == 64;
                call.expect(isWide ? "d:#" : "w:#");
                call.give(code.effect(
                        call.require(isWide ? S_SENDMSG_RTN_B64 : S_SENDMSG_RTN_B32), call.immediate(0) & 0xff));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void withImmediate(IntrinsicCall call, int opcode) {
        withImmediate(call, ":#", opcode);
    }

    /** A scalar instruction whose first operand is its immediate.  */
    private void withImmediate(IntrinsicCall call, String shape, int opcode) {
        call.expect(shape);
        Node[] operands = call.count() > 1 ? new Node[] {code.agreed(call.argument(1))} : new Node[0];
        call.give(code.effect(call.require(opcode), call.immediate(0) & 0xffff, operands));
    }

    private void bare(IntrinsicCall call, String shape, int opcode) {
        call.expect(shape);
        Node[] operands = call.count() > 0 ? new Node[] {code.agreed(call.argument(0))} : new Node[0];
        call.give(code.effect(call.require(opcode), 0, operands));
    }

    void trap(IntrinsicCall call, String shape) {
        call.expect(shape);
        Trap.raise(code);
    }

    void debugTrap(IntrinsicCall call) {
        call.expect(":");
        code.effect(S_TRAP, DEBUG_TRAP);
    }

    /** The counter that follows the shader clock, or the one with a steady rate. */
    void readClock(IntrinsicCall call, boolean isSteady) {
        call.expect("d:");
        if (isSteady && code.has(S_MEMTIME) && !code.has(S_MEMREALTIME)) {
            // LLVM's language reference asks for zero where there is no such counter.
            call.give(code.i64(0));
        } else if (code.has(S_MEMTIME)) {
            call.give(code.effect(isSteady ? S_MEMREALTIME : S_MEMTIME, 0));
        } else if (isSteady) {
            call.give(code.effect(S_SENDMSG_RTN_B64, GET_REAL_TIME));
        } else if (code.has(S_GET_SHADER_CYCLES_U64)) {
            call.give(code.effect(S_GET_SHADER_CYCLES_U64, 0));
        } else if (code.target().generation().atLeast(Generation.GFX12)) {
            // If the low half wraps around between the reads, the moment at which it did is as good a time as any.
            Node before = code.effect(S_GETREG_B32, hardwareField(SHADER_CYCLES_HIGH, 32));
            Node low = code.effect(S_GETREG_B32, hardwareField(SHADER_CYCLES, 32));
            Node high = code.effect(S_GETREG_B32, hardwareField(SHADER_CYCLES_HIGH, 32));
            call.give(code.tuple(code.select(code.test(Predicate.EQ, before, high), low, code.i32(0)), high));
        } else {
            call.give(code.tuple(code.effect(S_GETREG_B32, hardwareField(SHADER_CYCLES, 20)), code.i32(0)));
        }
    }
}
