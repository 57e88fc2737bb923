package wavesmith.isa.text;

import wavesmith.isa.AssemblyException;

/** A line and column of the source, both counted from 1. */
record TextPosition(int line, int column) {
    AssemblyException error(String cause) {
        return new AssemblyException(line, column, cause);
    }
}
