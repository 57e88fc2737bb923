package wavesmith.compiler.pipeline;

import wavesmith.compiler.ir.Program;
import wavesmith.compiler.layout.InitArrays;
import wavesmith.compiler.library.Libraries;
import wavesmith.compiler.library.ModuleLinker;
import wavesmith.compiler.library.ModuleParts;
import wavesmith.compiler.library.OpenClPrintf;
import wavesmith.compiler.settings.Contraction;

/**
 * What a user decides about the code, apart from its target.
 *
 * @param codeObjectVersion holds unless the module names its own
 * @param isRelocatable whether a linker is still to join the code with other objects
 */
public record Options(int codeObjectVersion, boolean isRelocatable, Contraction contraction, Libraries libraries) {
    public static final Options DEFAULT = new Options(Program.DEFAULT_VERSION, false, Contraction.ON, Libraries.NONE);

    public Options withCodeObjectVersion(int version) {
        return new Options(version, isRelocatable, contraction, libraries);
    }

    public Options relocatable() {
        return new Options(codeObjectVersion, true, contraction, libraries);
    }

    public Options withContraction(Contraction mode) {
        return new Options(codeObjectVersion, isRelocatable, mode, libraries);
    }

    public Options withLibraries(Libraries others) {
        return new Options(codeObjectVersion, isRelocatable, contraction, others);
    }

    void applyTo(Program program) {
        program.preferCodeObjectVersion(codeObjectVersion);
        program.setRelocatable(isRelocatable);
        ModuleParts.join(program, libraries);
        OpenClPrintf.run(program);
        contraction.applyTo(program);
        if (isRelocatable) {
            InitArrays.run(program);
        }
    }

    void linkLibraries(Program program) {
        if (libraries.isWhole() || !libraries.all().isEmpty()) {
            ModuleLinker.run(program, libraries, !isRelocatable);
        }
    }
}
