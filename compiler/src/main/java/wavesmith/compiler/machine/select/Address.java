package wavesmith.compiler.machine.select;

import wavesmith.compiler.ir.Node;
import wavesmith.isa.Format;

/** The operands that say where a memory instruction goes. One that the mode does without is the empty operand. */
record Address(Format format, Node vector, Node scalar, Node scalarOffset, int offset) {}
