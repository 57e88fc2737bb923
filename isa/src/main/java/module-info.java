/** The instruction sets and the code object format of AMD GPUs. It is internal to Wavesmith. */
@SuppressWarnings("module") // The modules that it is exported to are built after it.
module wavesmith.isa {
    requires static transitive org.jspecify;

    exports wavesmith.isa to wavesmith.compiler, wavesmith.emulator, wavesmith.cli;
    exports wavesmith.isa.file to wavesmith.compiler, wavesmith.emulator, wavesmith.cli;
    exports wavesmith.isa.object to wavesmith.compiler, wavesmith.emulator, wavesmith.cli;
    exports wavesmith.isa.text to wavesmith.compiler, wavesmith.emulator, wavesmith.cli;
}
