/** Compiles LLVM IR to AMD GPU code objects. */
module wavesmith.compiler {
    requires static transitive org.jspecify;
    requires wavesmith.isa;

    exports wavesmith.compiler;
}
