package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.BufferOpcodes;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.isa.Format;
import wavesmith.isa.Generation;
import wavesmith.isa.Modifiers;
import wavesmith.isa.Opcode;

/** The amdgcn intrinsics that load straight to LDS, through the scalar cache, or across lanes. */
final class SpecialLoads {
    private static final int MAX_SCALAR_DWORDS = 16;

    private final SizedBuilder code;
    private final CachePolicies policies;

    SpecialLoads(SizedBuilder code, CachePolicies policies) {
        this.code = code;
        this.policies = policies;
    }

    boolean lower(IntrinsicCall call) {
        switch (call.name()) {
            case "amdgcn.s.buffer.load" -> scalarLoad(call);
            case "amdgcn.global.load.lds", "amdgcn.load.to.lds" -> globalToLds(call);
            case "amdgcn.ds.read.tr4.b64" -> transposed(call, DS_LOAD_B64_TR_B4);
            case "amdgcn.ds.read.tr6.b96" -> transposed(call, DS_LOAD_B96_TR_B6);
            case "amdgcn.ds.read.tr8.b64" -> transposed(call, DS_LOAD_B64_TR_B8);
            case "amdgcn.ds.read.tr16.b64" -> transposed(call, DS_LOAD_B64_TR_B16);
            case "amdgcn.ds.load.tr4.b64" -> transposed(call, DS_LOAD_TR4_B64);
            case "amdgcn.ds.load.tr6.b96" -> transposed(call, DS_LOAD_TR6_B96);
            case "amdgcn.ds.load.tr8.b64" -> transposed(call, DS_LOAD_TR8_B64);
            case "amdgcn.ds.load.tr16.b128" -> transposed(call, DS_LOAD_TR16_B128);
            case "amdgcn.global.load.tr4.b64" -> transposed(call, GLOBAL_LOAD_TR4_B64);
            case "amdgcn.global.load.tr6.b96" -> transposed(call, GLOBAL_LOAD_TR6_B96);
            case "amdgcn.global.load.tr.b64" -> transposed(call, GLOBAL_LOAD_TR_B64);
            case "amdgcn.global.load.tr.b128" -> transposed(call, GLOBAL_LOAD_TR_B128);
            case "amdgcn.raw.buffer.load.lds", "amdgcn.raw.ptr.buffer.load.lds" -> bufferToLds(call, false);
            case "amdgcn.struct.buffer.load.lds", "amdgcn.struct.ptr.buffer.load.lds" -> bufferToLds(call, true);
            default -> {
                return false;
            }
        }
        return true;
    }

    /** The instruction's offset counts on both sides, so even a constant offset into the buffer takes a register. */
    private void bufferToLds(IntrinsicCall call, boolean hasIndex) {
        call.expect(hasIndex ? ":qw#www##" : ":qw#ww##");
        int opcode = BufferOpcodes.load(transferSize(call));
        Node address = hasIndex ? code.tuple(call.argument(3), call.argument(4)) : call.argument(3);
        long modifiers = Modifiers.LDS | Modifiers.OFFEN | (hasIndex ? Modifiers.IDXEN : 0);
        Node offset = call.argument(call.count() - 3);
        finishTransfer(call, code.modified(opcode, modifiers, address, call.argument(0), offset, call.argument(1)));
    }

    private void globalToLds(IntrinsicCall call) {
        call.expect(":dw###");
        int bytes = transferSize(call);
        // Before there were instructions for this, it was an option of ordinary loads.
        boolean isOption = !code.has(GLOBAL_LOAD_LDS_B32);
        int opcode = switch (bytes) {
            case 1 -> isOption ? GLOBAL_LOAD_U8 : GLOBAL_LOAD_LDS_U8;
            case 2 -> isOption ? GLOBAL_LOAD_U16 : GLOBAL_LOAD_LDS_U16;
            case 4 -> isOption ? GLOBAL_LOAD_B32 : GLOBAL_LOAD_LDS_B32;
            case 12 -> GLOBAL_LOAD_LDS_B96;
            default -> GLOBAL_LOAD_LDS_B128;
        };
        Node lds = call.argument(1);
        finishTransfer(call, code.modified(opcode, isOption ? Modifiers.LDS : 0, call.argument(0), code.none(), lds));
    }

    private int transferSize(IntrinsicCall call) {
        if (code.target().generation().atLeast(Generation.GFX11)) {
            throw call.absent();
        }
        long bytes = call.immediate(2);
        if (bytes == 12 || bytes == 16) {
            call.require(GLOBAL_LOAD_LDS_B128);
        } else if (bytes != 1 && bytes != 2 && bytes != 4) {
            throw call.refusal("cannot move " + bytes + " bytes");
        }
        return (int) bytes;
    }

    private void finishTransfer(IntrinsicCall call, Node load) {
        int offset = (int) call.immediate(call.count() - 2);
        if (!code.target().offsetFits(load.opcode().format(), offset)) {
            throw call.refusal("cannot take " + offset + " as its offset");
        }
        load.setImmediate(offset);
        load.setType(Type.VOID);
        policies.apply(call, load, 0);
        load.setDetail(code.function().ldsAccessOf(call.node()).with(Access.COPIES_TO_LDS));
        load.addFlags(Flags.READS | Flags.WRITES | Flags.CONVERGENT);
    }

    /** With a resource or an offset that differs between lanes, the selector makes this a loop. */
    private void scalarLoad(IntrinsicCall call) {
        call.expect("T:qw#");
        if (call.type().bits() % 32 != 0 || call.type().dwords() > MAX_SCALAR_DWORDS) {
            throw call.refusal("must load between 1 and 16 whole dwords");
        }
        int dwords = call.type().dwords();
        int opcode = switch (Integer.highestOneBit(2 * dwords - 1)) {
            case 1 -> S_BUFFER_LOAD_B32;
            case 2 -> S_BUFFER_LOAD_B64;
            case 4 -> S_BUFFER_LOAD_B128;
            case 8 -> S_BUFFER_LOAD_B256;
            default -> S_BUFFER_LOAD_B512;
        };
        Node offset = call.argument(1);
        boolean isImmediate = offset.isConstant() && code.target().offsetFits(Format.SMEM, offset.immediate());
        Node load = code.machine(opcode, call.argument(0), isImmediate ? code.none() : offset);
        load.setImmediate(isImmediate ? offset.immediate() : 0);
        load.setDetail(Access.plain(AddressSpace.CONSTANT, 4 * dwords, 4).with(Access.INVARIANT | Access.UNCLOBBERED));
        call.give(code.extract(load, 0, dwords));
    }

    private void transposed(IntrinsicCall call, int opcodeId) {
        Opcode opcode = Opcode.of(call.require(opcodeId));
        boolean isLds = opcode.format() == Format.DS;
        call.expect(isLds ? "T:w" : "T:d");
        int lanesPerRow = isLds ? 1 : code.target().laneMaskWidth();
        if (call.type().bits() * lanesPerRow != 8 * opcode.accessBytes()) {
            throw call.malformed();
        }
        Type type = SizedBuilder.sized(call.type());
        Node load = isLds
                ? code.machine(opcodeId, type, call.argument(0))
                : code.machine(opcodeId, type, call.argument(0), code.none());
        Access memory = isLds ? code.function().ldsAccessOf(call.node()) : Access.plain(AddressSpace.GLOBAL, 0, 1);
        load.setDetail(memory.resized(opcode.accessBytes(), 1));
        load.addFlags(Flags.DIVERGENT);
        call.give(load);
    }
}
