/** The {@code wavesmith} command. It exports nothing. */
module wavesmith.cli {
    requires static org.jspecify;
    requires com.fasterxml.jackson.core;
    requires info.picocli;
    requires wavesmith.compiler;
    requires wavesmith.emulator;
    requires wavesmith.isa;

    opens wavesmith.cli to info.picocli;
}
