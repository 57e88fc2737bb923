/** Compiles LLVM IR to AMD GPU code objects. */
@SuppressWarnings("module") // The command, to which the report is exported, is built after it.
module wavesmith.compiler {
    requires static transitive org.jspecify;
    requires wavesmith.isa;

    exports wavesmith.compiler;
    exports wavesmith.compiler.report to wavesmith.cli;
}
