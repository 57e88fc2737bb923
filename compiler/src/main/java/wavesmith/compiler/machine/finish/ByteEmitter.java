package wavesmith.compiler.machine.finish;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.FinishedFunction;
import wavesmith.compiler.object.code.Fixup;
import wavesmith.compiler.object.code.Marks;
import wavesmith.compiler.object.code.SymbolReference;
import wavesmith.isa.Encoder;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;

/** Encodes a function in one sweep, and then fills in the distances of its branches. Addresses count words. */
public final class ByteEmitter {

    private final CodeFunction function;
    private final Encoder encoder;
    private final List<Fixup> fixups = new ArrayList<>();
    private int[] words;
    private int size;
    /** What the last {@code s_getpc_b64} gave. */
    private int knownAddress;

    private ByteEmitter(CodeFunction function) {
        this.function = function;
        this.encoder = new Encoder(function.target());
        // Most instructions have one or two words.
        this.words = new int[2 * function.instructionCount()];
    }

    public static FinishedFunction emit(CodeFunction function) {
        return new ByteEmitter(function).emit();
    }

    private FinishedFunction emit() {
        int[] starts = new int[function.blockIds()];
        int[] ends = new int[function.blockIds()];
        for (CodeBlock block : function.layout()) {
            starts[block.id()] = size;
            for (int i = 0; i < block.size(); i++) {
                encode(block.get(i));
            }
            ends[block.id()] = size;
        }
        for (CodeBlock block : function.layout()) {
            if (block.branchTarget() != CodeBlock.NONE) {
                aim(block.last(), ends[block.id()], starts[block.branchTarget()]);
            }
        }
        ByteBuffer bytes = ByteBuffer.allocate(4 * size).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asIntBuffer().put(words, 0, size);
        return new FinishedFunction(function, bytes.array(), List.copyOf(fixups));
    }

    private void encode(Instruction instruction) {
        if (size + Encoder.MAX_WORDS > words.length) {
            words = Arrays.copyOf(words, 2 * size + Encoder.MAX_WORDS);
        }
        instruction.address = 4 * size;
        size = encoder.encode(instruction, words, size);
        if (instruction.opcode.id() == Opcodes.S_GETPC_B64) {
            knownAddress = size;
        } else if (Marks.has(instruction, Marks.SYMBOLIC)) {
            SymbolReference reference = function.reference(instruction);
            int literal = size - 1;
            long addend = reference.addend() + (reference.kind().isRelative() ? 4L * (literal - knownAddress) : 0);
            words[literal] = 0;
            fixups.add(new Fixup(4 * literal, reference.symbol(), reference.kind(), addend));
        }
    }

    private void aim(Instruction branch, int end, int destination) {
        branch.offset = destination - end;
        if (branch.offset != (short) branch.offset) {
            // Every far destination takes a jump in each island on its way, and thousands of them outgrow the room
            // left.
            throw new Refusal(
                    branch.location,
                    "@" + function.name() + " has too many branches that pass over more than 112 KiB of code at once",
                    "about 4,000 far destinations are possible; move some of the code into functions");
        }
        encoder.encode(branch, words, end - 1);
    }
}
