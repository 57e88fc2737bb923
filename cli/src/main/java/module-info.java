/** The {@code wavesmith} command. It exports nothing. */
@SuppressWarnings("requires-automatic")
module wavesmith.cli {
    requires static org.jspecify;
    requires com.fasterxml.jackson.core;
    requires aircompressor;
    requires info.picocli;
    requires wavesmith.compiler;
    requires wavesmith.emulator;
    requires wavesmith.isa;

    opens wavesmith.cli to info.picocli;
}
