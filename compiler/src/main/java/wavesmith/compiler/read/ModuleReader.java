package wavesmith.compiler.read;

import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.read.bitcode.BitcodeReader;
import wavesmith.compiler.read.build.InputKinds;
import wavesmith.compiler.read.text.TextReader;
import wavesmith.isa.Target;

/** Reads a module of LLVM IR, and tells text from bitcode by its content. */
public final class ModuleReader {
    private ModuleReader() {}

    /** Throws a {@link Refusal} if the input is malformed, or uses something that is not supported. */
    public static Program read(byte[] input, Target target) {
        return InputKinds.isBitcode(input) ? new BitcodeReader(input, target).read() : TextReader.read(input, target);
    }
}
