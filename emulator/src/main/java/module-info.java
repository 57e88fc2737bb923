/** Runs AMD GPU code objects, and checks them. */
module wavesmith.emulator {
    requires static transitive org.jspecify;
    requires wavesmith.isa;

    exports wavesmith.emulator;
}
