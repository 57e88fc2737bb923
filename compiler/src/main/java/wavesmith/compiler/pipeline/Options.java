package wavesmith.compiler.pipeline;

import wavesmith.compiler.ir.Program;
import wavesmith.compiler.prepare.Contraction;

/**
 * What a user decides about the code, apart from its target.
 *
 * @param codeObjectVersion holds unless the module names its own
 * @param isRelocatable whether a linker is still to join the code with other objects
 */
public record Options(int codeObjectVersion, boolean isRelocatable, Contraction contraction) {
    public static final Options DEFAULT = new Options(Program.DEFAULT_VERSION, false, Contraction.ON);

    public Options withCodeObjectVersion(int version) {
        return new Options(version, isRelocatable, contraction);
    }

    public Options relocatable() {
        return new Options(codeObjectVersion, true, contraction);
    }

    public Options withContraction(Contraction mode) {
        return new Options(codeObjectVersion, isRelocatable, mode);
    }

    void applyTo(Program program) {
        program.preferCodeObjectVersion(codeObjectVersion);
        program.setRelocatable(isRelocatable);
        contraction.applyTo(program);
    }
}
